"""Every command that saves a file treats what is already there in the same way."""

import os
import stat
from pathlib import Path

import pytest
from running import not_on_windows

from marlin import InputError
from marlin.cli import main
from marlin.system.writing import saving

SMALL = "--size 5x4 --table-mb 2 --threads 1"
COMMANDS = {
    "label": f"label ../moves.txt {SMALL} -o out.csv",
    "generate": f"generate --count 20 {SMALL} -o out.csv",
    "match": f"match random random --games 2 {SMALL} -o out.txt",
    "export kaggle": "export kaggle --no-book -o out.tar.gz",
    "prove": f"prove 33152412 {SMALL} -o out.proof",
    "book build": f"book build --depth 1 {SMALL} -o out.book",
    "book snapshot": f"book build --depth 1 {SMALL} -o ../whole.book --snapshot out.book",
}


class Command:
    def __init__(self, line, capsys):
        self._words, self._capsys = line.split(), capsys
        self.output = Path(self._words[-1])

    def __call__(self, *more):
        with pytest.raises(SystemExit) as stopped:
            main([*self._words, *more])
        self.err = self._capsys.readouterr().err
        return stopped.value.code or 0


@pytest.fixture(params=COMMANDS)
def command(request, tmp_path, monkeypatch, capsys):
    (tmp_path / "moves.txt").write_text("33152412\n")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    if request.param == "book snapshot":
        assert Command(f"book build --depth 1 {SMALL} -o ../whole.book", capsys)() == 0
    return Command(COMMANDS[request.param], capsys)


def test_a_file_that_appears_meanwhile_is_kept_and_so_is_the_work(command, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: command.output.write_text("mine"))
    assert command() == 1
    assert command.output.read_text() == "mine"
    (aside,) = Path().glob("out-*")
    assert aside.stat().st_size and aside.suffixes == command.output.suffixes
    assert f"appeared meanwhile, and is kept. The new file is {aside}" in command.err


@not_on_windows("modes, nor links for every user")
def test_only_force_replaces_a_file_and_it_keeps_the_permissions_and_follows_no_planted_link(command):
    victim = Path("../victim")
    victim.write_text("mine")
    (planted := Path(f".{command.output}.marlin-tmp")).symlink_to(victim)
    command.output.write_text("mine")
    command.output.chmod(0o600)
    assert command() == 1
    assert "--force" in command.err
    assert command.output.read_text() == "mine"
    assert command("--force") == 0
    assert command.output.read_bytes() != b"mine"
    assert stat.S_IMODE(command.output.lstat().st_mode) == 0o600
    assert victim.read_text() == "mine"
    assert set(Path().iterdir()) == {command.output, planted}


@not_on_windows("links for every user")
def test_a_link_to_nowhere_is_not_a_free_name(command):
    command.output.symlink_to("../elsewhere")
    assert command() == 1
    assert "--force" in command.err
    assert not Path("../elsewhere").exists()


@pytest.mark.parametrize("force", [False, True])
def test_two_writers_at_once_do_not_mix(tmp_path, force):
    path, refused = tmp_path / "out", False
    try:
        with saving(path, force=force) as slow:
            slow.write(b"the slow one's")
            with saving(path, force=force) as quick:
                quick.write(b"quick")
    except InputError:
        refused = True
    assert refused != force
    assert path.read_bytes() == (b"the slow one's" if force else b"quick")
    assert len(list(tmp_path.iterdir())) == 1 + refused


@not_on_windows("links for every user")
@pytest.mark.parametrize("own", [True, False])
def test_force_writes_through_the_user_s_own_link_only(tmp_path, monkeypatch, own):
    (target := tmp_path / "target").write_bytes(b"old")
    (link := tmp_path / "link").symlink_to(target)
    monkeypatch.setattr(os, "geteuid", lambda: link.lstat().st_uid + (not own))
    with saving(link, force=True) as file:
        file.write(b"new")
    assert (link.read_bytes(), target.read_bytes()) == (b"new", b"new" if own else b"old")


@not_on_windows("names so long")
def test_the_longest_name_can_be_saved(tmp_path):
    with saving(path := tmp_path / ("x" * 255), force=False) as file:
        file.write(b"new")
    assert path.read_bytes() == b"new"


@pytest.mark.wasm
@not_on_windows("modes")
def test_an_exported_module_is_saved_in_the_same_way(tmp_path, monkeypatch, capsys):
    export, page = Command(f"export web --no-book -o {tmp_path}", capsys), tmp_path / "index.html"
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: page.write_text("mine"))
        assert export() == 1 and "appeared meanwhile" in export.err
    page.chmod(0o600)
    assert export() == 1 and page.read_text() == "mine"
    assert export("--force") == 0 and page.read_text() != "mine"
    assert stat.S_IMODE(page.stat().st_mode) == 0o600
