"""Reading users' files: tables, graphs and vectors."""
