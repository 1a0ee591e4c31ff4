"""Compiled: whole requests, from moves to an answer, for a host that has no Python."""
