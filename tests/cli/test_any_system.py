"""What differs between systems: encodings, odd paths, and files that are open."""

import json
import os

import pytest
from running import WINDOWS, marlin

FOLDER = "Zoë's 四目 games"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / FOLDER).mkdir()
    (tmp_path / FOLDER / "née.txt").write_text("4433\n", encoding="utf-8")
    return tmp_path / FOLDER


def test_a_path_with_spaces_and_accents_is_read_written_and_named(folder):
    assert marlin("label", folder / "née.txt", "-o", folder / "résumé.jsonl").status == 0
    assert json.loads((folder / "résumé.jsonl").read_bytes())["score"] == 18
    assert sorted(path.name for path in folder.iterdir()) == ["née.txt", "résumé.jsonl"]
    assert FOLDER in marlin("solve", folder / "absent.txt").err


def test_a_chosen_encoding_is_kept_and_no_character_fails(folder):
    err = marlin("solve", folder / "absent.txt", env=os.environ | {"PYTHONIOENCODING": "ascii"}).err
    assert "Zo\\xeb's \\u56db\\u76ee games" in err


@pytest.mark.skipif(not WINDOWS, reason="other systems replace a file that is open")
def test_an_output_that_is_open_elsewhere_is_named_and_nothing_is_lost(folder):
    (output := folder / "out.csv").write_text("mine")
    command = "label", folder / "née.txt", "-o", output, "--force"
    with output.open():
        _, err, status = marlin(*command)
    assert (status, output.read_text()) == (1, "mine")
    assert "out.csv: It cannot be replaced" in err and "open in another program" in err
    assert marlin(*command).status == 0 and "4433" in output.read_text()
