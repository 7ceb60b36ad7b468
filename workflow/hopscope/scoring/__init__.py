"""How distinctly an embedding's distances separate the proximity classes."""
