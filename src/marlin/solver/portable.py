"""A kernel that travels: compiled here for a named processor, and run where there is no compiler."""

from marlin.game.geometry import Geometry
from marlin.kernel.host import cache
from marlin.kernel.shared.build import Build
from marlin.solver.judging import forgo


def compile_kernel(geometry: Geometry, cpu: str) -> bytes:
    """The object file for an LLVM processor name such as ``x86-64-v2``, on this operating system."""
    return cache.object_file(Build(geometry, cpu=cpu))


def use_kernel(geometry: Geometry, object_file: bytes) -> None:
    """Have this process's solvers run what `compile_kernel` made. On x86-64 Linux that needs no llvmlite."""
    cache.adopt(Build(geometry), object_file)
    forgo(geometry)
