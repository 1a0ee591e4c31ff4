import io
import sys
import tarfile
import threading
import time
import types
import zipfile
from contextlib import nullcontext

import pytest
from running import not_on_windows

from marlin import InputError, Solver
from marlin.agents import kaggle
from marlin.grading import grade

SOLVER = Solver(table_mb=8)
FILES = {"main.py": "from util import pick\ndef agent(obs, cfg): return pick\n", "util.py": "pick = 5"}


def answers(agent, positions, **options):
    return [
        answer.fault or answer.column for answer in grade(agent, positions, solver=SOLVER, **options).answers
    ]


def pack(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return path
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return path


def test_a_file_that_hangs_or_crashes_forfeits_and_is_started_again(tmp_path):
    (tmp_path / "main.py").write_text(
        "import os, time\ndef agent(obs):\n"
        "    if obs.step == 1: time.sleep(999)\n    if obs.step == 2: os._exit(7)\n    return obs.step\n"
    )
    positions = ["4", "444", "44", "4444"]
    assert answers(tmp_path / "main.py", positions, move_time=1) == ["timeout", 3, "error", 4]


def test_a_file_that_dies_while_loading_is_refused(tmp_path):
    (tmp_path / "main.py").write_text("import os\nos._exit(7)")
    with pytest.raises(InputError, match="exited with status 7 while it was loading"):
        answers(tmp_path / "main.py", ["4"])


def test_a_callable_on_a_clock_is_interrupted():
    interrupted = threading.Event()

    def agent(position):
        try:
            while position.ply == 1:
                time.sleep(0.01)
        except KeyboardInterrupt:
            interrupted.set()
        return 0

    assert answers(agent, ["4", "44"], move_time=0.5) == ["timeout", 0]
    assert interrupted.wait(60)


def test_a_callable_off_the_clock_stays_in_the_callers_thread():
    assert answers(lambda position: int(threading.current_thread() is threading.main_thread()), ["4"]) == [1]


def test_a_module_that_is_imported_keeps_its_state(monkeypatch):
    monkeypatch.setitem(sys.modules, "trained", types.SimpleNamespace(choose=lambda position: 6))
    assert answers("trained:choose", ["4"]) == [6]


def test_words_count_from_1_but_a_kaggle_agents_bare_digits_are_no_move():
    assert answers(lambda position: position.moves, ["4", "44"]) == [3, "illegal"]
    assert answers(lambda position: "no idea", ["4"]) == ["unreadable"]
    assert answers(lambda obs: "column 3" if obs.step == 1 else "3", ["4", "44"]) == [2, "illegal"]


@pytest.mark.parametrize("name", ["submission.tar.gz", "submission.zip"])
def test_an_archive_is_unpacked_and_run(name, tmp_path):
    assert answers(pack(tmp_path / name, FILES), ["4"]) == [5]


def test_an_archive_opens_where_tarfile_has_no_filters(tmp_path, monkeypatch):
    extract = tarfile.TarFile.extractall

    def as_in_3_11_2(self, path=".", members=None, *, numeric_owner=False):
        extract(self, path, members, numeric_owner=numeric_owner)

    monkeypatch.setattr(tarfile.TarFile, "extractall", as_in_3_11_2)
    assert answers(pack(tmp_path / "submission.tar.gz", FILES), ["4"]) == [5]


@not_on_windows("links and modes")
@pytest.mark.parametrize(
    ("kind", "target", "cause"),
    [
        (tarfile.SYMTYPE, "main.py", None),
        (tarfile.LNKTYPE, "main.py", None),
        (tarfile.SYMTYPE, "..", "outside"),
        (tarfile.SYMTYPE, "/absent", "outside"),
        (tarfile.LNKTYPE, "../absent", "outside"),
        (tarfile.LNKTYPE, "absent", "cannot be unpacked"),
        (tarfile.FIFOTYPE, "", "no file, folder or link"),
    ],
)
def test_only_links_within_an_archive_are_unpacked(kind, target, cause, tmp_path):
    main, other = tarfile.TarInfo("./main.py"), tarfile.TarInfo("other")
    main.mode, other.mode, other.type, other.linkname = 0o4777, 0o4777, kind, target
    with tarfile.open(archive := tmp_path / "bot.tar", "w") as tar:
        tar.addfile(main), tar.addfile(other)
    with pytest.raises(InputError, match=cause) if cause else nullcontext():
        unpacked = kaggle.unpack(str(archive), tmp_path / "bot")
        assert unpacked.samefile(tmp_path / "bot/other") and unpacked.stat().st_mode & 0o7777 == 0o700


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"bot/main.py": ""}, "no main.py at its root.*bot/main.py"),
        (FILES | {"../outside.py": ""}, "cannot be unpacked.*outside"),
        (FILES | {"weights": "0" * 2000}, "unpacks to over"),
        ({"main.py": "x = 1"}, "submission.tar.gz defines no function"),
    ],
)
def test_a_bad_archive_is_refused(files, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(kaggle, "MAX_UNPACKED", 1000)
    with pytest.raises(InputError, match=cause):
        answers(pack(tmp_path / "submission.tar.gz", files), ["4"])


@pytest.mark.parametrize("name", ["submission.tar.gz", "submission.zip"])
@pytest.mark.parametrize("kept", [0, 30, 120])
def test_a_truncated_archive_is_refused(name, kept, tmp_path):
    path = pack(tmp_path / name, FILES)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match="cannot be unpacked"):
        answers(path, ["4"])


def test_the_built_in_agents():
    assert answers("level:8", ["121212", "434343"]) == [0, 3]
    assert len(set(answers("random", ["111111"] * 60))) == 6
    for agent in ("level:0", "level:9", "level:x"):
        with pytest.raises(InputError, match="level:1 to level:8"):
            answers(agent, ["4"])
