"""hopscope measures what the distances in a node embedding mean."""
