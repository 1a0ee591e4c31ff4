"""Build the static site in build/site: python site/build.py [RULES ...]

Each of the RULES is as 9x7, "9x6 connect-5" or "7x6 cylinder". The first is that of a new game.
"""

import json
import shutil
import subprocess
import sys
import zlib
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import fsrs
import typing_extensions

import marlin
from marlin.game.geometry import parse_rules
from marlin.solver.portable import browser_files
from marlin.web.site import info

RULES = ("7x6", "5x4", "6x5", "8x7", "9x7", "9x6 connect-5", "7x6 cylinder")

HERE = Path(__file__).resolve().parent
OUTPUT = HERE.parent / "build" / "site"
PACKAGE = Path(marlin.__file__).parent
PYODIDE = HERE / "node_modules" / "pyodide"
# What the page never asks for. The build imports what it does, and fails if that needs one of these.
UNUSED = ("agents", "books", "cli", "datasets", "frontier", "grading", "matches", "protocol", "runner")
# The worker starts with these, and shows how much of them has come.
FIRST = (
    "pyodide.asm.wasm.deflated",
    "pyodide-lock.json",
    "python_stdlib.zip",
    "marlin.zip",
    "7x6.book.deflated",
)
POLICY = "default-src 'self'; connect-src 'self' blob:; base-uri 'none'; object-src 'none'"
HEAD = f"""  <meta http-equiv="Content-Security-Policy" content="{POLICY}">
  <link rel="manifest" href="manifest.json">
  <link rel="apple-touch-icon" href="icon-192.png">
</head>"""


def run(program, *arguments):
    if not (path := shutil.which(program)):
        sys.exit(f"The site is built with Node 20 or later and npm, and {program} is not on PATH")
    if subprocess.run([path, *arguments], cwd=HERE).returncode:
        sys.exit(f"{program} failed")


def write_page(site):
    shutil.copytree(PACKAGE / "web" / "static", site / "static")
    page = site / "static" / "index.html"
    (site / "index.html").write_bytes(page.read_bytes().replace(b"</head>", HEAD.encode()))
    page.unlink()
    for name in ("connection.js", "worker.js"):
        shutil.copy(HERE / name, site / "static")
    shutil.copy(HERE / "manifest.json", site)
    (site / "practice").mkdir()
    shutil.copy(HERE / "practice.html", site / "practice" / "index.html")


def write_engine(site, packages):
    engine = site / "engine"
    engine.mkdir()
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide-lock.json"):
        shutil.copy(PYODIDE / name, engine)
    for large in (PYODIDE / "pyodide.asm.wasm", PACKAGE / "book" / "7x6.book"):
        # Not every host compresses. Not .gz, which some hosts have the browser unpack and others do not.
        (engine / f"{large.name}.deflated").write_bytes(zlib.compress(large.read_bytes()))
    shutil.copytree(PACKAGE, packages / "marlin", ignore=lambda at, _: UNUSED if Path(at) == PACKAGE else ())
    shutil.copytree(Path(fsrs.__file__).parent, packages / "fsrs")
    shutil.copy(typing_extensions.__file__, packages)
    run("node", "build.mjs", packages, site)


def write_kernel(site, geometry):
    path = f"engine/{str(geometry).replace(' ', '-')}.zip"
    with ZipFile(site / path, "w") as archive:
        for name, data in sorted(browser_files(geometry).items()):
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED, 9)
    return path


def write_licences(site):
    pyodide = json.loads((PYODIDE / "package.json").read_bytes())
    texts = [
        f"Marlin\n\n{(HERE.parent / 'LICENSE').read_text()}",
        f"Pyodide {pyodide['version']} is under {pyodide['license']}: {pyodide['repository']['url']}\n"
        "It holds Python, which is under the PSF License.\n",
    ]
    for name in ("fsrs", "typing_extensions"):
        licences = (file for file in metadata.files(name) if file.name.startswith("LICENSE"))
        texts += [f"{name}\n\n{file.read_text()}" for file in licences]
    (site / "licences.txt").write_text("\n\n".join(texts), encoding="utf-8")


def digest(path):
    return sha256(path.read_bytes()).hexdigest()[:16]


def digests(site):
    """By the path that a browser asks for."""
    files = sorted(filter(Path.is_file, site.rglob("*")))
    return {path.relative_to(site).as_posix().removesuffix("index.html"): digest(path) for path in files}


def build(site, packages, geometries):
    run("npm", "install", "--no-audit", "--no-fund", "--loglevel=error")
    write_page(site)
    write_engine(site, packages)
    write_licences(site)
    kernels = {str(geometry): write_kernel(site, geometry) for geometry in geometries}
    first = [f"engine/{name}" for name in FIRST]
    contents = {
        "info": info(list(kernels)),
        "first": first,
        "bytes": sum((site / path).stat().st_size for path in first),
        "kernels": kernels,
        "files": {path: digest(site / path) for path in (*first, *kernels.values())},
    }
    (site / "site.json").write_text(json.dumps(contents))
    files = f"const FILES = {json.dumps(digests(site), indent=2)};\n\n"
    (site / "offline.js").write_bytes(files.encode() + (HERE / "offline.js").read_bytes())


def main(*rules):
    geometries = list(map(parse_rules, rules or RULES))
    with TemporaryDirectory() as scratch:
        build(Path(scratch, "site"), Path(scratch, "packages"), geometries)
        shutil.rmtree(OUTPUT, ignore_errors=True)
        shutil.copytree(Path(scratch, "site"), OUTPUT)
    print(f"The site is in {OUTPUT}. To try it: python3 -m http.server --bind 127.0.0.1 -d {OUTPUT}")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except marlin.MarlinError as error:
        sys.exit(f"Error: {error}")
