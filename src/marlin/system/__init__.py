"""Waiting for input, replacing files and ending children, on every system. Nothing here knows the game."""
