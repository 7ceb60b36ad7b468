"""Embedding models: one module each, listed in `registry`."""
