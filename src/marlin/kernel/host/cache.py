"""Compile each kernel once, and keep its machine code in the user's cache folder.

A file's name is a digest of all that its code depends on, so a stale file is never opened. It starts
with a digest of that name and the code, so a damaged one is never run. Nor is one that another user
could have written. One process compiles a kernel while the others that need it wait. Where nothing
can be written, the code is used from memory.
Each new file clears away those that no Marlin has used for a month.
"""

import os
import sys
import time
from contextlib import ExitStack, suppress
from importlib.machinery import PathFinder
from importlib.util import source_hash

from marlin.errors import KernelError
from marlin.kernel.host.loader import IN_BROWSER, Program
from marlin.kernel.shared.build import BUILD_VARIABLE, WASM, Build
from marlin.kernel.shared.records import layout_digest
from marlin.system.locks import Lease, ProcessLock

_DIGEST_SIZE = 8
_PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
# With `kernel/`, all that shapes the machine code: import-linter lets compiled code import no more of
# the game. Nothing is compiled of `errors` and `system`, nor of the kernel's host.
_GAME_SOURCES = ("geometry.py", "rules.py", "score.py")

_DAY = 24 * 60 * 60
_KEPT_UNUSED = 30 * _DAY
# The second form is what a killed writer leaves.
_OWN_NAME = r"(?P<whole>\w+-\d+x\d+-[0-9a-f]{16}\.bin)|\.[0-9a-f]{24}\.marlin-tmp"

_programs: dict[Build, Program] = {}
_locks: dict[Build, ProcessLock] = {}


def load_program(build: Build) -> Program:
    """A build's machine code, from memory, the cache or the compiler."""
    with _locks.setdefault(build, ProcessLock())():
        if build not in _programs:
            _serve(build, _shipped(build) if IN_BROWSER else Program(object_file(_chosen(build))))
        return _programs[build]


def is_compiled(build: Build) -> bool:
    """Whether `load_program` would start no compiler."""
    return IN_BROWSER or build in _programs or _cached(_path_of(_chosen(build))) is not None


def shipped_name(build: Build) -> str:
    """Where in the package a browser, which has no compiler, finds a build's WebAssembly."""
    return f"kernel/compiled/{build.program.split('.')[2]}-{build.geometry}.wasm".replace(" ", "-")


def _shipped(build: Build) -> Program:
    path = os.path.join(_PACKAGE_FOLDER, shipped_name(build))
    if not os.path.exists(path):
        raise KernelError(f"This copy of Marlin was built without a kernel for {build.geometry}")
    return Program(path)


def _chosen(build: Build) -> Build:
    checked = build.checked or bool(os.environ.get("MARLIN_CHECKED"))
    return build._replace(cpu=os.environ.get("MARLIN_CPU", ""), checked=checked)


def adopt(build: Build, code: bytes) -> None:
    """Serve a build from this object file."""
    _serve(build, Program(code))


def _serve(build: Build, program: Program) -> None:
    if program.function("layout")(None) != layout_digest():
        raise KernelError("The kernel does not match this Marlin. If Marlin was upgraded, start it again")
    _programs[build] = program


def cache_folder() -> str:
    """Where compiled kernels are kept."""
    # Not `platformdirs`: importing it takes over 10 ms, a third of a whole `marlin solve`.
    if chosen := os.environ.get("MARLIN_CACHE_DIR"):
        return chosen
    default = {"win32": "~/AppData/Local", "darwin": "~/Library/Caches"}.get(sys.platform, "~/.cache")
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(default), "marlin")


def object_file(build: Build) -> bytes:
    """A build's object file, from the cache or the compiler."""
    path = _path_of(build)
    if code := _cached(path):
        return code
    with ExitStack() as compiling:
        with suppress(OSError):  # saving will fail too, and say why
            os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
            lease = Lease(f"{path}.lock")
            lease.wait()
            compiling.callback(lease.release)
        if code := _cached(path):
            return code
        code = _compile(build)
        _save(path, _digest(os.path.basename(path).encode() + code) + code)
    _prune(os.path.dirname(path))
    return code


def _path_of(build: Build) -> str:
    recipe = repr((build.text(), _processor(), _compiler_versions(), _user())).encode() + _sources()
    name = f"{build.program.rpartition('.')[2]}-{build.geometry.rules.size}-{_digest(recipe).hex()}.bin"
    return os.path.join(cache_folder(), name)


def _cached(path: str) -> bytes | None:
    """The code in a file, if it is whole and only this user can have written it."""
    with suppress(OSError), open(path, "rb", opener=_open_plainly) as file:
        status = os.fstat(file.fileno())
        if sys.platform != "win32" and (status.st_uid != _user() or status.st_mode & 0o022):
            return None
        checksum, code = file.read(_DIGEST_SIZE), file.read()
        if checksum == _digest(os.path.basename(path).encode() + code):
            _note_use(path)
            return code
    return None


def _open_plainly(path: str, flags: int) -> int:
    """Follow no link, and wait for no pipe."""
    if sys.platform != "win32":
        flags |= os.O_NOFOLLOW | os.O_NONBLOCK
    return os.open(path, flags)


def _user() -> int:
    """Part of a file's name, so that users who share a folder do not contend for one file."""
    return 0 if sys.platform == "win32" else os.geteuid()


def _digest(data: bytes) -> bytes:
    return source_hash(data)  # `hashlib` would load OpenSSL, which takes 2.5 ms of every start


def _sources() -> bytes:
    """The name and text of every module that compiled code can import, however deep in its folder."""
    paths, texts = [os.path.join(_PACKAGE_FOLDER, "game", name) for name in _GAME_SOURCES], []
    for folder, inner, names in os.walk(os.path.join(_PACKAGE_FOLDER, "kernel")):
        inner[:] = sorted(name for name in inner if name not in ("__pycache__", "host"))
        paths += [os.path.join(folder, name) for name in sorted(names) if name.endswith(".py")]
    for path in paths:
        with open(path, "rb") as file:
            texts += [os.fsencode(path.removeprefix(_PACKAGE_FOLDER).replace(os.sep, "/")), file.read()]
    return b"\0".join(texts)


def _compiler_versions() -> list[bytes]:
    """The version files of Numba and llvmlite, read without the cost of importing either."""
    versions = []
    for package in ("numba", "llvmlite"):
        spec = PathFinder.find_spec(package)
        if spec and spec.origin:
            with (
                suppress(OSError),
                open(os.path.join(os.path.dirname(spec.origin), "_version.py"), "rb") as file,
            ):
                versions.append(file.read())
    return versions


def _processor() -> list[str]:
    """What tells this processor from one that could not run its code."""
    identity = [str(sys.platform)]
    if sys.platform == "linux":
        identity.append(os.uname().machine)  # under an emulator, /proc describes the real processor
        with suppress(OSError), open("/proc/cpuinfo", "rb") as file:
            lines = file.read(8192).decode("latin-1").partition("\n\n")[0].splitlines()
            if features := [
                line for line in lines if line.startswith(("flags", "Features", "model", "CPU part"))
            ]:
                return identity + features
    import llvmlite.binding as llvm

    return [
        *identity,
        llvm.get_process_triple(),
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
    ]


def _compile(build: Build) -> bytes:
    """Compile in a process of its own, which takes Numba's memory with it when it ends."""
    import subprocess

    if sys.stderr:
        target = "WebAssembly" if build.cpu == WASM else "this processor"
        sys.stderr.write(f"marlin: compiling the {build.geometry} kernel for {target} (once)...\n")
        sys.stderr.flush()
    environment = os.environ | {
        BUILD_VARIABLE: build.text(),
        "PYTHONPATH": os.pathsep.join([os.path.dirname(_PACKAGE_FOLDER), *filter(None, sys.path)]),
    }
    command = [sys.executable, "-P", "-m", "marlin.kernel.machine.compiler"]
    try:
        run = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        raise KernelError(f"Cannot start the kernel's compiler: {error}") from error
    if run.returncode or not run.stdout:
        report = (
            run.stderr.decode(errors="replace").strip() or f"the compiler ended with status {run.returncode}"
        )
        failure = KernelError(f"Cannot compile the {build.geometry} kernel: {report.splitlines()[-1]}")
        failure.add_note(report)
        raise failure
    return run.stdout


def _save(path: str, data: bytes) -> None:
    from pathlib import Path

    from marlin.system.writing import saving

    try:
        with saving(Path(path), force=True, private=True) as file:
            file.write(data)
    except OSError as error:
        if sys.stderr:
            sys.stderr.write(
                f"marlin: cannot keep the kernel ({error}); set MARLIN_CACHE_DIR to a writable folder\n"
            )


def _note_use(path: str) -> None:
    """Date a file as in use, at most once a day. Not every system records when a file is read."""
    with suppress(OSError):
        if time.time() - os.stat(path).st_mtime > _DAY:
            os.utime(path)


def _prune(folder: str) -> None:
    """Remove the kernels that have long been unused, whichever Marlin made them.

    No process can be harmed: each reads a kernel whole before it runs it, and compiles one that is gone.
    """
    import re

    with suppress(OSError):
        for name in os.listdir(folder):
            if own := re.fullmatch(_OWN_NAME, name):
                with suppress(OSError):
                    unused = time.time() - os.stat(path := os.path.join(folder, name)).st_mtime
                    if unused > _KEPT_UNUSED and (not own["whole"] or _is_kernel(path)):
                        os.unlink(path)


def _is_kernel(path: str) -> bool:
    """Whether a file names Marlin's routines. Only the Python that wrote a checksum can check it."""
    with open(path, "rb") as file:
        return b"marlin_" in file.read()
