"""Models that come from the user: a file of vectors, or a function."""
