"""Labelling data files."""
