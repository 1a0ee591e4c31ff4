"""Fixed measurements of the search."""
