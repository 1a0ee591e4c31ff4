"""Compiled apart from the exact search: a search to a limited depth, for where no proof is in reach."""
