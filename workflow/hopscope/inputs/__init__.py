"""Graphs and vectors as users hold them in memory, checked and matched by id."""
