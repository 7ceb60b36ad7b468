"""From rows of co-occurrence data to the first-order network S."""
