"""What a kernel is compiled for. The host names a build, and the compiler process reads it."""

from typing import NamedTuple

from marlin.game.geometry import Geometry

BUILD_VARIABLE = "MARLIN_BUILD"
WASM = "wasm32"


class Build(NamedTuple):
    """One kernel's compile-time constants."""

    geometry: Geometry
    program: str = "marlin.kernel.search.driver"
    """The module whose `EXPORTS` are compiled."""
    without: tuple[str, ...] = ()
    """Techniques to leave out, for benchmarks and tests."""
    checked: bool = False
    """Whether assertions are compiled in."""
    notes: bool = False
    """Whether searches write training data."""
    cpu: str = ""
    """An LLVM processor name, or `WASM`, in place of this machine's."""

    def text(self) -> str:
        """The build as a Python literal."""
        geometry = self.geometry
        return repr((tuple(geometry.rules), geometry.stride, *self[1:]))

    @classmethod
    def parse(cls, text: str) -> "Build":
        """The build that `text` wrote."""
        from ast import literal_eval

        (width, height, connect, cylinder), stride, *rest = literal_eval(text)
        return cls(Geometry(width, height, stride, connect=connect, cylinder=cylinder), *rest)
