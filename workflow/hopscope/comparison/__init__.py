"""Choosing grid points, and telling which models differ."""
