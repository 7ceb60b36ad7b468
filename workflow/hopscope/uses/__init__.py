"""A folder for each question that a user asks of an embedding."""
