"""Link a kernel as WebAssembly, with the linker that PyPI's ``ziglang`` carries."""

import sys
from importlib.util import find_spec
from pathlib import Path

from marlin.errors import KernelError
from marlin.kernel.host.cache import object_file
from marlin.kernel.shared.build import WASM, Build

_STACK = 1 << 20


def library(build: Build) -> bytes:
    """A module for Pyodide to load into its own memory."""
    return _link(build, "-shared", "--experimental-pic", "-Bsymbolic")


def program(build: Build) -> bytes:
    """A module that imports nothing. Its memory is the host's to use from ``__heap_base`` on."""
    return _link(build, "--no-entry", "--export=__heap_base", "--stack-first", "-z", f"stack-size={_STACK}")


def _link(build: Build, *options: str) -> bytes:
    import subprocess
    from tempfile import TemporaryDirectory

    if not find_spec("ziglang"):
        raise KernelError("WebAssembly needs a linker: pip install 'marlin-connect4[wasm]'")
    with TemporaryDirectory() as folder:
        code, module = Path(folder, "kernel.o"), Path(folder, "kernel.wasm")
        code.write_bytes(object_file(build._replace(cpu=WASM)))
        linker = [sys.executable, "-P", "-m", "ziglang", "wasm-ld", "--export-dynamic", "--strip-all"]
        run = subprocess.run([*linker, *options, code, "-o", module], capture_output=True, text=True)
        if run.returncode:
            raise KernelError(f"Cannot link the {build.geometry} kernel: {' '.join(run.stderr.split())}")
        return module.read_bytes()
