"""One module per command, with `USAGE`, `add_arguments(parser)` and `run(arguments)`."""
