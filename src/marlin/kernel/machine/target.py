"""What this compiler process builds for. Each build is compiled in a process of its own."""

import os

from marlin.game.geometry import Geometry, geometry_of
from marlin.kernel.shared.build import BUILD_VARIABLE, WASM, Build

BUILD = Build.parse(os.environ.get(BUILD_VARIABLE) or Build(geometry_of()).text())
HOST, CHECKED = BUILD.geometry, BUILD.checked
FOR_WASM = BUILD.cpu == WASM


def uses(technique: str) -> bool:
    """Whether a technique is compiled in. Only benchmarks and tests ever switch one off."""
    return technique not in BUILD.without


DENSE = HOST.cells <= 64 < HOST.bits and not HOST.rules.is_variant and uses("dense")
"""Whether the kernel drops the host's spare bits, because the board then fits in one word."""
GEOMETRY = Geometry(HOST.width, HOST.height, HOST.height) if DENSE else HOST
BITS = HOST.cells if DENSE else HOST.bits
