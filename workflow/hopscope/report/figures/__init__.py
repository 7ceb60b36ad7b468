"""Figures, drawn without pyplot so that they leave a notebook's state alone."""
