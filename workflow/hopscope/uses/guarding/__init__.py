"""Whether a new embedding may replace the one in use (`check`), and how near is related (`threshold`)."""
