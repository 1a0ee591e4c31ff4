"""Data sets with exact labels: labelling a file, and generating one."""
