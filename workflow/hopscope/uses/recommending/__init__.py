"""Recommending."""
