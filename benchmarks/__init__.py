"""Marlin's benchmarks. In a clone, run ``python -m benchmarks --help``."""
