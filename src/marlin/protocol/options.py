"""The options of ``setoption``."""

from typing import NamedTuple

from marlin.errors import InputError
from marlin.game.geometry import geometry_of, parse_size
from marlin.game.rules import Rules
from marlin.player import LEVELS
from marlin.solver.settings import Settings

_NAMES = ("threads", "table-mb", "book", "size", "level", "seed", "connect", "cylinder")
_ON = ("on", "true")
_OFF = ("off", "false", "none")


class Options(NamedTuple):
    """Everything that ``setoption`` can change."""

    settings: Settings
    level: int | None = None
    """The opponent that answers ``go``. None for analysis."""
    seed: int | None = None

    def changed(self, name: str, value: str) -> "Options":
        """These options with one of them set from text."""
        if name == "level":
            return self._replace(level=None if value.lower() in _OFF else _level(value))
        if name == "seed":
            return self._replace(seed=None if value.lower() in _OFF else whole_number(value, name))
        rules = self.settings.geometry.rules
        if name == "threads":
            settings = self.settings._replace(threads=whole_number(value, name, least=1))
        elif name == "table-mb":
            settings = self.settings._replace(table_mb=whole_number(value, name, least=1))
        elif name == "size":
            settings = self._under(parse_size(value, rules.connect, rules.cylinder).rules)
        elif name == "connect":
            settings = self._under(rules._replace(connect=whole_number(value, name)))
        elif name == "cylinder":
            if value.lower() not in (*_ON, *_OFF, "1", "0"):
                raise InputError(f"Cylinder must be on or off, not {value[:40]!r}")
            settings = self._under(rules._replace(cylinder=value.lower() in (*_ON, "1")))
        elif value.lower() in (*_ON, *_OFF):
            settings = self.settings._replace(book=value.lower() not in _OFF)
        else:
            settings = self.settings._replace(book=value)
        return self._replace(settings=settings)

    def _under(self, rules: Rules) -> Settings:
        return self.settings._replace(size=geometry_of(*rules), connect=None, cylinder=None)


def parse_assignment(text: str) -> tuple[str, str]:
    """The option and value in ``name threads value 2``, or in the short ``threads 2``."""
    word, rest = _split(text)
    if word.lower() == "name":
        word, rest = _split(rest)
    keyword, after = _split(rest)
    value = after if keyword.lower() == "value" else rest
    name = "table-mb" if word.lower() == "hash" else word.lower()  # UCI's name for it
    if name not in _NAMES:
        raise InputError(f"Unknown option {word[:40]!r}: the options are {', '.join(_NAMES)}")
    if not value:
        raise InputError(f"Option {name} needs a value, as in 'setoption name {name} value VALUE'")
    return name, value


def whole_number(text: str, name: str, least: int = 0) -> int:
    """A number that a command was given, or an error that says what `name` must be."""
    if not (text.isascii() and text.isdigit() and len(text) <= 18 and int(text) >= least):
        raise InputError(f"{name.capitalize()} must be a whole number from {least} up, not {text[:40]!r}")
    return int(text)


def _level(text: str) -> int:
    for level, name in enumerate(LEVELS, 1):
        if text.lower() in (str(level), name.lower()):
            return level
    raise InputError(f"Level must be 1 to {len(LEVELS)}, or off, not {text[:40]!r}")


def _split(text: str) -> tuple[str, str]:
    word, rest, *_ = *text.split(None, 1), "", ""
    return word, rest
