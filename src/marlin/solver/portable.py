"""A kernel that travels: compiled here for a named processor, and run where there is no compiler."""

from pathlib import Path

from marlin.game.geometry import Geometry
from marlin.kernel.host import cache, wasm
from marlin.kernel.host.engine import Engine
from marlin.kernel.host.judge import Judge
from marlin.kernel.shared import weights
from marlin.kernel.shared.build import Build
from marlin.solver import Solver
from marlin.solver.judging import forgo, has_judgement


def compile_kernel(geometry: Geometry, cpu: str) -> bytes:
    """The object file for an LLVM processor name such as ``x86-64-v2``, on this operating system."""
    return cache.object_file(Build(geometry, cpu=cpu))


def use_kernel(geometry: Geometry, object_file: bytes) -> None:
    """Have this process's solvers run what `compile_kernel` made. On x86-64 Linux that needs no llvmlite."""
    cache.adopt(Build(geometry), object_file)
    forgo(geometry)


def browser_files(geometry: Geometry) -> dict[str, bytes]:
    """The kernels and weights that a `Solver` needs for some rules under Pyodide, by path in the package."""
    files, fitted = {}, [weights.features_file(geometry)]
    for engine in (Engine, Judge) if has_judgement(geometry, None) else (Engine,):
        build, kind = engine.build_for(geometry), engine.network_kind
        files[cache.shipped_name(build)] = wasm.library(build)
        fitted.append(f"{weights.nearest_fitted(geometry, kind)}{kind}")
    return files | {
        f"kernel/shared/fitted/{name}": Path(weights.FOLDER, name).read_bytes() for name in fitted
    }


def is_compiled(solver: Solver, geometry: Geometry) -> bool:
    """Whether `Solver.load` would start no compiler for some rules."""
    return solver._equipment.is_compiled(geometry)
