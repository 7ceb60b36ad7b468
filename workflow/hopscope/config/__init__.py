"""The config: typed keys, grids, and messages for mistakes. Nothing here imports numpy."""
