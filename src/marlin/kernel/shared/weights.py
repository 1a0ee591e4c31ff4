"""The fitted numbers behind move ordering and estimates, and the files that hold them.

In a proof they decide only the order in which moves and scores are tried. No score depends on them.
The scripts in ``tuning/`` write the files. Each starts with `_HEADER`.
"""

from __future__ import annotations

import os
import struct
from array import array

from marlin.errors import KernelError
from marlin.game.geometry import MAX_WIDTH, Geometry
from marlin.kernel.shared.records import lane_count
from marlin.kernel.shared.sites import STATES, Shape, shape_of, site_count, stand_ins

FOLDER = os.path.join(os.path.dirname(__file__), "fitted")
VERSION = 2
_MAGIC = b"MARLINWT"
_HEADER = struct.Struct("<8sII")  # the magic, the version, and how many bytes follow

ROLES = 4
"""Each role has its own weights: who has the last move of a full board, times who needs a win."""

FEATURES = 19  # see `ranks`
COUNTED = [6, 17, 18]  # the features that count lines, and so have small weights
RINGS = 4  # a column has a weight for its distance from the edge

# A role's weights in the file, and (with a weight for each lane in place of the rings) in the kernel.
COST, DOUBT, CAUTION, COLUMNS_AT = range(FEATURES, FEATURES + 4)
FILE_STRIDE, KERNEL_STRIDE = COLUMNS_AT + RINGS, COLUMNS_AT + lane_count(MAX_WIDTH)

ORDERING, EVALUATION = ".network", ".evaluation"
"""The kinds of network, by the ending of their files. They have the same sites and the same layout."""

UNITS = 128
ONE, OUTPUT_ONE = 64, 128  # the fixed-point scales of the network's input and output rows
CLIP = 2  # the most that a hidden unit passes on, before it is squared
SITE_BYTES = STATES * UNITS
UNITS_AT, STATES_AT = 8, 8 + UNITS // 4  # in a view, in words: see `features`


def state_bytes(geometry: Geometry) -> int:
    """The room for the states of a board's sites: whole cache lines."""
    return -(-site_count(shape_of(geometry.rules)) // 64) * 64


def view_words(geometry: Geometry) -> int:
    """The room for a view."""
    return STATES_AT + state_bytes(geometry) // 8


def views_bytes(geometry: Geometry) -> int:
    """The room for a thread's views: one for each ply, and one to work in."""
    return 8 * (geometry.cells + 1) * view_words(geometry)


def read(name: str, size: int) -> bytes:
    """The contents of a file of weights, which must have this many bytes."""
    path = os.path.join(FOLDER, name)
    with open(path, "rb") as file:
        header, contents = file.read(_HEADER.size), file.read()
    if header != _HEADER.pack(_MAGIC, VERSION, size) or len(contents) != size:
        raise KernelError(f"The weights in {path} are damaged or of another version: install Marlin again")
    return contents


def write(name: str, contents: bytes) -> None:
    """Replace a file of weights."""
    from pathlib import Path

    from marlin.system.writing import saving

    with saving(Path(FOLDER, name), force=True) as file:
        file.write(_HEADER.pack(_MAGIC, VERSION, len(contents)) + contents)


def features_file(geometry: Geometry) -> str:
    """The file of the features' weights: 16 bits each, `FILE_STRIDE` for each role."""
    return "odd-height.features" if geometry.height % 2 else "even-height.features"


def read_features(geometry: Geometry) -> tuple[int, ...]:
    """The features' weights for a board."""
    count = ROLES * FILE_STRIDE
    return struct.unpack(f"<{count}h", read(features_file(geometry), 2 * count))


def spread_features(features: tuple[int, ...], width: int) -> array[int]:
    """The features' weights as the kernel reads them, with the rings spread over a board's columns."""
    spread = array("q")
    for role in range(ROLES):
        own = features[role * FILE_STRIDE : (role + 1) * FILE_STRIDE]
        rings = own[COLUMNS_AT:]
        spread.extend(own[:COLUMNS_AT])
        for column in range(KERNEL_STRIDE - COLUMNS_AT):
            # The outer rings are the columns that fewer lines pass through, on any width.
            inward = min(column, width - 1 - column)
            spread.append(rings[min(max(inward, 0), RINGS - 1)] + 8 * max(inward - RINGS + 1, 0))
    return spread


def fitted_shapes(kind: str) -> list[Shape]:
    """The boards that have a network of their own."""
    names = [name.removesuffix(kind).partition("-") for name in os.listdir(FOLDER) if name.endswith(kind)]
    sizes = [(size.partition("x"), bool(cylinder)) for size, _, cylinder in names]
    return [Shape(int(width), int(height), cylinder) for (width, _, height), cylinder in sizes]


def has_evaluation(geometry: Geometry) -> bool:
    """Whether a network can value a game's moves. It is poor on a board larger than its own."""
    return not geometry.rules.is_variant and any(
        geometry.width <= width and geometry.height <= height
        for width, height, _ in fitted_shapes(EVALUATION)
    )


def nearest_fitted(geometry: Geometry, kind: str = ORDERING) -> Shape:
    """The board most like this one that has a network. Best is a larger one, of like parity in height."""

    def unlikeness(fitted: Shape) -> tuple[int, ...]:
        gaps = fitted.width - geometry.width, fitted.height - geometry.height
        distance = sum(max(gap, -2 * gap) for gap in gaps) + gaps[1] % 2
        return fitted.cylinder != geometry.cylinder, distance, *fitted

    return min(fitted_shapes(kind), key=unlikeness)


def read_network(geometry: Geometry, fitted: Shape | None = None, kind: str = ORDERING) -> bytes:
    """A network for a board, 8 bits to a weight, made from the one that was `fitted` on some shape."""
    shape, fitted = shape_of(geometry.rules), fitted or nearest_fitted(geometry, kind)
    rows = read(f"{fitted}{kind}", site_count(fitted) * SITE_BYTES)
    if fitted == shape:
        return rows
    return b"".join(rows[site * SITE_BYTES : (site + 1) * SITE_BYTES] for site in stand_ins(shape, fitted))
