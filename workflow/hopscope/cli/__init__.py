"""The `hopscope` command."""
