"""Measuring diversity."""
