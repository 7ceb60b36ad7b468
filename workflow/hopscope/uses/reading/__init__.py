"""Reading distances."""
