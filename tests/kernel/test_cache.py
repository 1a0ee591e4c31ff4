"""The machine-code cache, through real processes."""

import ctypes
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from marlin import KernelError
from marlin.game.geometry import geometry_of
from marlin.kernel.host import cache, loader
from marlin.kernel.shared import records
from marlin.kernel.shared.build import Build

SCRIPT = """
import sys
import time
from marlin import Position, Solver
assert not {"numpy", "numba", "llvmlite"} & set(sys.modules)
print(Solver(book=False).analyze(Position("226744515337")).scores)
assert not {"numpy", "numba"} & set(sys.modules)
"""
ANSWER = "(-1, 0, -1, 7, 6, -2, 0)\n"


def start(folder, **variables):
    environment = os.environ | {"MARLIN_CACHE_DIR": str(folder)} | variables
    return subprocess.Popen(
        [sys.executable, "-c", SCRIPT],
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def compiled(process):
    """Check a process's answer, and say whether it had to compile."""
    answer, notices = process.communicate()
    assert (process.returncode, answer) == (0, ANSWER), notices
    return "compiling the 7x6 kernel" in notices


@pytest.mark.slow
def test_of_two_first_runs_at_once_one_compiles_then_a_warm_start(tmp_path):
    assert sum(compiled(process) for process in (start(tmp_path), start(tmp_path))) == 1
    assert len(list(tmp_path.iterdir())) == 1
    assert not compiled(start(tmp_path))


@pytest.mark.slow
def test_a_generic_processor_and_nowhere_to_write(tmp_path):
    (tmp_path / "file").touch()  # No folder can be made under a file, even by root.
    assert compiled(start(tmp_path / "file" / "cache", MARLIN_CPU="generic"))


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """An empty cache, in front of a compiler that only counts its runs."""
    runs = []
    monkeypatch.setenv("MARLIN_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "_compile", lambda *build: runs.append(build) or b"machine code")
    return runs


def fetch(width=7):
    return cache.object_file(Build(geometry_of(width)))


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-1], lambda data: data[:-1] + b"!"])
def test_a_damaged_file_is_replaced(builds, tmp_path, damage):
    fetch()
    (file,) = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert fetch() == fetch() == b"machine code"
    assert len(builds) == 2


def behind_a_link(file):
    file.symlink_to(file.rename(file.with_name("elsewhere")))


def given_away(file):
    if os.geteuid():
        pytest.skip("only root can give a file to another user")
    os.chown(file, 12345, -1)


@pytest.mark.skipif(sys.platform == "win32", reason="owners and modes are POSIX's")
@pytest.mark.parametrize(
    "expose", [given_away, behind_a_link, lambda file: file.chmod(0o664), lambda file: file.chmod(0o646)]
)
def test_a_file_that_another_user_could_have_written_is_replaced(builds, tmp_path, expose):
    fetch()
    (file,) = tmp_path.iterdir()
    planted = b"other code"
    file.write_bytes(cache._digest(file.name.encode() + planted) + planted)
    expose(file)
    assert fetch() == fetch() == b"machine code"
    assert len(builds) == 2


def test_a_generous_umask_does_not_spoil_the_cache(builds):
    before = os.umask(0)
    try:
        assert fetch() == fetch()
    finally:
        os.umask(before)
    assert len(builds) == 1


@pytest.mark.parametrize("part", ["_processor", "_compiler_versions"])
def test_a_stale_file_is_not_used(builds, monkeypatch, part):
    fetch()
    before = getattr(cache, part)()
    assert before
    monkeypatch.setattr(cache, part, lambda: before * 2)
    fetch()
    assert len(builds) == 2


def test_an_edit_to_any_module_that_compiled_code_may_import_is_compiled(builds, tmp_path, monkeypatch):
    package = tmp_path / "marlin"
    for folder in ("kernel", "game"):
        shutil.copytree(Path(cache._PACKAGE_FOLDER, folder), package / folder)
    (package / "kernel" / "new" / "deeper").mkdir(parents=True)
    (package / "kernel" / "new" / "deeper" / "rule.py").touch()
    monkeypatch.setattr(cache, "_PACKAGE_FOLDER", str(package))
    monkeypatch.setattr(os, "fsync", lambda _: None)
    fetch()
    kernel = [module for module in (package / "kernel").rglob("*.py") if module.parent.name != "host"]
    game = [package / "game" / f"{name}.py" for name in ("geometry", "rules", "score")]
    for edits, module in enumerate(kernel + game, start=1):
        module.write_bytes(module.read_bytes() + b"#")
        fetch()
        assert len(builds) == 1 + edits, module


def test_a_file_under_another_builds_name_is_not_used(builds, tmp_path):
    fetch(7)
    fetch(8)
    seven, eight = sorted(tmp_path.iterdir())
    seven.replace(eight)
    fetch(8)
    assert len(builds) == 3


def test_the_digest_is_the_same_wherever_the_package_lies(tmp_path, monkeypatch):
    here = cache._sources()
    package = tmp_path / "Zoë's 四目 files" / "marlin"
    for folder in ("kernel", "game"):
        shutil.copytree(Path(cache._PACKAGE_FOLDER, folder), package / folder)
    monkeypatch.setattr(cache, "_PACKAGE_FOLDER", str(package))
    assert cache._sources() == here
    assert b"\0/kernel/search/driver.py\0" in here


def aged(path, days, content=b"marlin_narrow"):
    """A file that was last used so many days ago."""
    path.write_bytes(content)
    os.utime(path, (time.time(), time.time() - days * 86400))
    return path


def test_a_compile_prunes_only_marlins_kernels_that_are_long_unused(builds, tmp_path):
    digest = "0123456789abcdef"
    gone = [
        aged(tmp_path / f"driver-7x6-{digest}.bin", 31),
        aged(tmp_path / f".01234567{digest}.marlin-tmp", 31, b""),
    ]
    kept = [
        aged(tmp_path / f"driver-8x6-{digest}.bin", 29),
        aged(tmp_path / f".76543210{digest}.marlin-tmp", 0, b""),
        aged(tmp_path / f"photo-4x6-{digest}.bin", 400, b"someone else's"),
        aged(tmp_path / f"driver-7x6-{digest}.bin.saved", 400),
        aged(tmp_path / "notes.bin", 400),
    ]
    fetch()
    assert [path for path in gone + kept if path.exists()] == kept


def test_a_warm_start_prunes_nothing_and_keeps_its_kernel_from_being_pruned(builds, tmp_path):
    fetch()
    (used,) = tmp_path.iterdir()
    aged(used, 31, used.read_bytes())
    unused = aged(tmp_path / "driver-7x6-0123456789abcdef.bin", 31)
    fetch()
    assert unused.exists()
    assert time.time() - used.stat().st_mtime < 86400


def test_llvms_linker_loads_what_cannot_be_mapped(monkeypatch):
    from marlin import Position, Solver

    def refuse(_):
        raise NotImplementedError

    monkeypatch.setattr(loader, "_map_directly", refuse)
    monkeypatch.setattr(cache, "_programs", {})
    assert f"{Solver(book=False).analyze(Position('226744515337')).scores}\n" == ANSWER


def test_a_kernel_compiled_against_other_records_is_refused(monkeypatch):
    class Longer(records.Job):
        _fields_ = (("extra", ctypes.c_int64),)

    code = cache.object_file(Build(geometry_of()))
    monkeypatch.setattr(records, "Job", Longer)
    with pytest.raises(KernelError, match="does not match"):
        cache.adopt(Build(geometry_of()), code)
