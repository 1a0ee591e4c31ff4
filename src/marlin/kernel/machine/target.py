"""What this compiler process builds for. Each build is compiled in a process of its own."""

import os

from marlin.game.geometry import geometry_of
from marlin.kernel.shared.build import BUILD_VARIABLE, WASM, Build

BUILD = Build.parse(os.environ.get(BUILD_VARIABLE) or Build(geometry_of()).text())
GEOMETRY, CHECKED = BUILD.geometry, BUILD.checked
FOR_WASM = BUILD.cpu == WASM


def uses(technique: str) -> bool:
    """Whether a technique is compiled in. Only benchmarks and tests ever switch one off."""
    return technique not in BUILD.without
