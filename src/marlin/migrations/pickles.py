"""The module paths that stored pickles name, for classes that live elsewhere."""

import sys
from importlib import import_module
from types import ModuleType

_HOMES = {
    "analysis": "solver.analysis",
    "geometry": "game.geometry",
    "labels": "solver.batches",
    "notation.reading": "reading",
    "score": "game.score",
}


class _Alias(ModuleType):
    """A module that imports its home only when asked for a name: one of the homes imports NumPy."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module("marlin." + _HOMES[self.__name__.removeprefix("marlin.")]), name)


for _name in _HOMES:
    _alias = sys.modules[f"marlin.{_name}"] = _Alias(f"marlin.{_name}")
    if "." not in _name:
        setattr(sys.modules["marlin"], _name, _alias)
