"""The orders S, P and H of a network, and the class of every pair in each."""
