"""Models that factorise or multiply a matrix of the network."""
