"""Public names for classes and functions, so that a pickle outlives a move of their files."""

import sys


def publish(module: str, *things: object) -> None:
    """Have pickles name these things, or else all that the module exports, as that module's."""
    for thing in things or (getattr(sys.modules[module], name) for name in sys.modules[module].__all__):
        if thing.__module__ != "marlin.errors":
            thing.__module__ = module
