"""Vectors for an inner-product index (`export`), and their smallest form that holds up (`shrink`)."""
