"""Generating balanced, labelled data sets."""
