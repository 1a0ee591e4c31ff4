"""Runs under Pyodide, to compile with the browser's Python. Every visit would otherwise do that."""

import py_compile
import sys
from importlib import import_module
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

PACKAGES, ENGINE = Path("/packages"), Path("/site/engine")
STANDARD_LIBRARY = next(path for path in sys.path if path.endswith(".zip"))


def bytecode(name, source):
    Path("/tmp/source.py").write_bytes(source)
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile("/tmp/source.py", "/tmp/compiled", name, doraise=True, invalidation_mode=unchecked)
    return Path("/tmp/compiled").read_bytes()


def pack(path, files, compiled):
    """Entries have no date, so that a file which has not changed keeps its digest."""
    with ZipFile(path, "w") as archive:
        for name, data in sorted(files.items()):
            entry = (f"{name}c", bytecode(name, data)) if compiled(name) else (name, data)
            archive.writestr(ZipInfo(entry[0]), entry[1], ZIP_DEFLATED, 9)


sys.dont_write_bytecode = True
sys.path.append(str(PACKAGES))
FOR_UNPACKING = ("importlib.metadata", "encodings.cp437")
for module in ("marlin.web.site", "marlin.study.practice", "marlin.kernel.host.judge", *FOR_UNPACKING):
    import_module(module)
used = {
    str(getattr(module, "__file__", "")).removeprefix(f"{STANDARD_LIBRARY}/")
    for module in list(sys.modules.values())
}

own = {str(path.relative_to(PACKAGES)): path.read_bytes() for path in PACKAGES.rglob("*.py")}
pack(ENGINE / "marlin.zip", own, bool)
with ZipFile(STANDARD_LIBRARY) as library:
    pack(
        ENGINE / "python_stdlib.zip",
        {name: library.read(name) for name in library.namelist()},
        used.__contains__,
    )
