"""Models that answer a whole batch of boards, with a policy, a value or both."""

from __future__ import annotations

import pkgutil
import runpy
import sys
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marlin.agents.host import summary
from marlin.errors import InputError
from marlin.game.geometry import Geometry
from marlin.notation.arrays import encode
from marlin.notation.layouts import layout_named

PREFIX = "model:"
_ROUNDING = 0.02  # by which numbers of half precision may miss their range

Floats = NDArray[np.float64]


class Prediction(NamedTuple):
    """What a model says of some boards. It has one of these at least."""

    policy: Floats | None
    """Shape (n, width): probabilities, which sum to 1 over the legal moves."""
    value: Floats | None
    """Shape (n,): from -1 to 1, for the side to move."""


@dataclass(frozen=True)
class Model:
    """A function of an array of up to `batch_size` boards, as float32 in a `layout`.

    It returns a policy of shape (n, width), a value of shape (n,) or (n, 1), or both, as a pair or in a
    dict with those keys. The policy holds probabilities, or `logits`. The value runs from -1 for a loss to
    1 for a win, for the side to move.
    """

    predict: Callable[[Any], Any]
    layout: str = "pettingzoo"
    _: KW_ONLY
    logits: bool = False
    batch_size: int = 4096

    def __post_init__(self) -> None:
        layout_named(self.layout)
        if not callable(self.predict):
            raise InputError(f"A model is a function of boards, not {type(self.predict).__name__}")
        if not (isinstance(self.batch_size, int) and self.batch_size > 0):
            raise InputError(f"A batch has 1 board or more, not {self.batch_size!r:.40}")

    def ask(self, grids: NDArray[np.int8], geometry: Geometry) -> Prediction:
        """The checked answer for one batch."""
        boards = encode(grids, layout_named(self.layout), geometry)
        try:
            output = self.predict(boards if boards.dtype.kind == "U" else boards.astype(np.float32))
            policy, value = _heads(output, len(grids), geometry.width)
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"The model failed on boards of shape {boards.shape}: {summary(error)}"
            ) from error
        if value is not None and not (inside := abs(value) <= 1 + _ROUNDING).all():
            raise InputError(f"A value runs from -1 to 1, but the model gave {value[inside.argmin()]:.3g}")
        return Prediction(
            None if policy is None else self._probabilities(policy, legal=grids[:, 0] == 0),
            None if value is None else value.clip(-1, 1),
        )

    def _probabilities(self, policy: Floats, legal: NDArray[np.bool_]) -> Floats:
        """The policy over the legal moves alone. One that leaves them nothing is shared evenly."""
        if not (policy < np.inf).all():
            raise InputError("The model's policy holds NaN or infinity")
        if self.logits:
            policy = np.where(legal, policy, -np.inf)
            policy = np.exp(policy - policy.max(axis=1, keepdims=True).clip(min=np.finfo(float).min))
        elif policy.min() < 0 or policy.sum(axis=1).max() > 1 + _ROUNDING:
            raise InputError(
                "The model's policy is not probabilities. For logits or their like, give "
                "marlin.grading.Model(function, logits=True)"
            )
        policy = policy * legal
        policy += legal & ~policy.any(axis=1, keepdims=True)
        shares: Floats = policy / policy.sum(axis=1, keepdims=True)
        return shares


def _heads(output: Any, count: int, width: int) -> tuple[Floats | None, Floats | None]:
    if isinstance(output, Mapping):
        output = output.get("policy"), output.get("value")
    is_pair = isinstance(output, tuple | list) and len(output) == 2 and not _is_row(output[0])
    parts = [np.asarray(part, float) for part in (output if is_pair else [output]) if part is not None]
    policies = [part for part in parts if part.shape == (count, width)]
    values = [part.ravel() for part in parts if part.shape in ((count,), (count, 1))]
    if not parts or max(len(policies), len(values)) > 1 or len(policies) + len(values) < len(parts):
        raise InputError(
            f"For {count} boards a model returns a policy of shape {count, width}, a value of shape "
            f"{(count,)}, or both, not {' and '.join(str(part.shape) for part in parts) or 'nothing'}"
        )
    return policies[0] if policies else None, values[0] if values else None


def _is_row(item: Any) -> bool:
    """Whether this is one board's answer in a plain list, such as `tolist` gives."""
    return np.isscalar(item) or (isinstance(item, list) and all(map(np.isscalar, item)))


def load_model(spec: str) -> Model:
    """The model that ``model:FILE:NAME`` or ``model:MODULE:NAME`` names: a `Model`, or its function."""
    source, _, name = spec.removeprefix(PREFIX).rpartition(":")
    if not name.isidentifier():
        raise InputError(f"Name a model as model:FILE:NAME or model:MODULE:NAME, not {spec[:200]}")
    try:
        if source.endswith(".py"):
            sys.path.append(str(Path(source).resolve().parent))  # it may import the files beside it
            found = runpy.run_path(source).get(name)
        else:
            found = pkgutil.resolve_name(f"{source}:{name}")
    except (Exception, SystemExit) as error:
        raise InputError(f"The model {source} failed to load: {summary(error)}") from error
    if found is None:
        raise InputError(f"{source} has no model named {name}")
    return found if isinstance(found, Model) else Model(found)
