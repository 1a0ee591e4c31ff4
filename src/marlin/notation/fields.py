"""What a record or a link says beside its position: whose turn it is, and the rules. None is passed over."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from numbers import Real
from typing import Any

from marlin.errors import InputError
from marlin.game.geometry import MAX_CONNECT, MIN_CONNECT
from marlin.notation import nested
from marlin.notation.options import Options, Turn
from marlin.notation.symbols import colour_of, symbol_of
from marlin.notation.text import field_name, quote

# By what a field is about, its names as `field_name` spells them. A labelled file puts input_ before some.
_TOPICS = {
    "moves": "mark|(side|player|next)?to(play|move)|(current|next|active)(player|turn)|whoseturn",
    "moved": "(last|previous)player",
    "began": "(first|starting|start)player|starter",
    "vague": "turn|player|side",
    "width": "(board|n|num)?(width|columns|cols)",
    "height": "(board|n|num)?(height|rows)",
    "size": "(input)*(board)?size",
    "connect": "(input)*connect|connectn|[xn]?ina?row|(win|winning|line)length",
    "cylinder": "(input)*cylinder",
    "variant": "variant|variation|rules|ruleset",
    "unplayed": "popout|misere",
    "inner": "configuration|config|openspielgameparameters|openspielgamestring",
}
_STANDARD = re.compile("|standard|classic|normal|default|none|connect(4|four|x)")
_PARAMETER = re.compile(r"(\w+)=(\w+)")
# A field named size may as well be a picture's, such as 84x84.
_BOARD_SIZE = re.compile(r"(1?[0-9]) ?[X\N{MULTIPLICATION SIGN}] ?([0-9]{1,2})")
_TRUTHS = dict.fromkeys(("1", "TRUE", "YES", "ON"), True) | dict.fromkeys(("0", "FALSE", "NO", "OFF"), False)
_FLAGS = {"width": "the width of --size", "height": "the height of --size"}
_NUMBERED_PLAYER = re.compile(r"PLAYER[ _]?([012])")


@lru_cache(maxsize=1024)
def topic_of(name: object) -> str | None:
    """What a field says of the turn or the rules, if anything."""
    plain = field_name(str(name))
    return next((topic for topic, names in _TOPICS.items() if re.fullmatch(names, plain)), None)


def with_fields(fields: Iterable[tuple[str, Any]], options: Options) -> Options:
    """The options with what some fields say. One that is blank says nothing."""
    for name, value in fields:
        if (topic := topic_of(name)) == "inner":
            inner = _inside(value).items()
            options = with_fields(((n, v) for n, v in inner if topic_of(n) != "inner" or n != name), options)
        elif topic and _is_scalar(value) and (word := symbol_of(value)) not in ("", "NAN"):
            options = _with_field(options, topic, name, word, value)
    return options


def player_number(turn: Turn) -> str:
    """A turn's value, with ``player_0`` as ``0``."""
    return numbered[1] if (numbered := _NUMBERED_PLAYER.fullmatch(turn.value)) else turn.value


def _with_field(options: Options, topic: str, name: str, word: str, value: Any) -> Options:
    if topic in ("moves", "moved", "began", "vague"):
        turn = Turn(name, str(value) if isinstance(value, bool) else word[:24], topic)
        if topic == "vague" and field_name(name) == "turn" and colour_of(word) and word not in ("1", "2"):
            turn = turn._replace(kind="moves")
        if turn.kind == "vague" and not colour_of(player_number(turn)):  # a count, or somebody's name
            return options
        surer = options.turn and (options.turn.kind == "moves" or turn.kind == "vague")
        return options if surer else options._replace(turn=turn)
    if topic == "size":
        size = _BOARD_SIZE.fullmatch(word)
        for rule, side in zip(("width", "height"), size.groups(), strict=True) if size else ():
            options = _with_rule(options, rule, int(side), f"the {rule} of {name}")
        return options
    if topic == "variant" and word == "CYLINDER":
        return _with_rule(options, "cylinder", True, name)
    if topic in ("variant", "unplayed"):
        if _STANDARD.fullmatch(field_name(word)) or _TRUTHS.get(word) is False:
            return options
        raise InputError(f"The input says that {name} is {quote(value)}, which Marlin does not play")
    if topic == "cylinder":
        if word not in _TRUTHS:
            raise InputError(f"A board is a cylinder or not, 1 or 0, but {name} is {quote(value)}")
        return _with_rule(options, topic, _TRUTHS[word], name)
    if not (whole := re.fullmatch(r"([0-9]{1,9})(?:\.0*)?", word)):
        raise InputError(f"The board's {name} must be a whole number, not {quote(value)}")
    if topic == "connect" and not MIN_CONNECT <= int(whole[1]) <= MAX_CONNECT:
        raise InputError(f"Marlin plays {MIN_CONNECT} to {MAX_CONNECT} in a row, but {name} is {whole[1]}")
    return _with_rule(options, topic, int(whole[1]), name)


def _with_rule(options: Options, rule: str, value: Any, source: str) -> Options:
    known = getattr(options, rule)
    if known is None:
        return options._replace(**{rule: value}, sources=(*options.sources, (rule, source)))
    if known != value:
        ours, theirs = (("on" if v else "off") if rule == "cylinder" else v for v in (value, known))
        other = dict(options.sources).get(rule) or _FLAGS.get(rule, f"--{rule}")
        raise InputError(f"The rules clash: {source} is {ours}, but {other} is {theirs!s:.20}")
    return options


def _inside(value: object) -> Mapping[str, Any]:
    """The fields of an object, of one that a table holds as text, or of ``connect_four(rows=5)``."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(InputError):
            value = nested.load(value.strip())
    elif isinstance(value, str) and value.startswith("connect_four("):
        value = dict(_PARAMETER.findall(value))
    return value if isinstance(value, Mapping) else {}


def _is_scalar(value: object) -> bool:
    return isinstance(value, str | bytes | Real) or getattr(value, "ndim", None) == 0
