"""What a distance says about a pair, and whom an embedding serves badly."""
