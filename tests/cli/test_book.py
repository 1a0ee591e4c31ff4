import oracle
import pytest

from marlin.cli import main


@pytest.fixture
def marlin_book(capsys, tmp_path, monkeypatch):
    """Runs `marlin book` in an empty folder, and gives its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as stopped:
            main(["book", *line.split()])
        return stopped.value.code, *capsys.readouterr()

    return run


def test_build_info_verify_export(marlin_book):
    status, out, err = marlin_book("build --depth 10 --size 5x4 --table-mb 8")
    assert (status, err) == (0, "")
    assert out.startswith("Wrote 5x4-10.book: 5x4, depth 10,")

    status, out, _ = marlin_book("info 5x4-10.book")
    assert status == 0
    assert {"Size: 5x4", "Depth: 10", "Unknown: 0"} < set(out.splitlines())

    status, out, _ = marlin_book("verify -b 5x4-10.book --sample 30 --table-mb 8")
    assert status == 0
    assert "all 30 sampled scores" in out

    lines = marlin_book("export 5x4-10.book")[1].splitlines()
    assert lines[0] == "- 0"
    for moves, score in map(str.split, lines[-3000::300]):
        assert int(score) == oracle.score(moves, 5, 4)
    assert len(marlin_book("export 5x4-10.book --depth 1")[1].splitlines()) == 1 + 3


def test_a_wide_board_is_exported_in_letters(marlin_book, tmp_path):
    from marlin.book.format import encode
    from marlin.books.openings import Openings
    from marlin.game.geometry import geometry_of

    openings = Openings(geometry_of(10, 4), 6)
    codes = openings.blank_codes().tobytes()
    (tmp_path / "wide").write_bytes(encode(openings.geometry, 6, openings.slots.directory, codes))
    lines = marlin_book("export wide")[1].splitlines()
    assert len(lines) > 1000
    assert all(int(score) == oracle.score(moves, 10, 4) for moves, score in map(str.split, lines))


@pytest.mark.parametrize("action", ["info", "verify", "export"])
def test_a_damaged_book_gives_one_line_and_no_output(marlin_book, tmp_path, action):
    marlin_book("build --depth 8 --size 5x4 --table-mb 8 -o small")
    data = bytearray((tmp_path / "small").read_bytes())
    data[-100] ^= 1
    (tmp_path / "small").write_bytes(data)
    status, out, err = marlin_book(f"{action} small")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith("Error: The book small is damaged")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build --depth 30", "must be 0 to 14"),
        ("build --depth 2 --size 3x3", "not supported"),
        ("build --depth 2 -o absent/x.book", "no folder absent"),
        ("build --depth 2 -o .", "is a folder"),
        ("build --depth 2 --snapshot x.book", "No build of 7x6-2.book has begun"),
        ("info absent.book", "No such file"),
    ],
)
def test_bad_requests_change_nothing(marlin_book, tmp_path, line, cause):
    status, _, err = marlin_book(line)
    assert (status, err.count("\n")) == (1, 1)
    assert cause in err
    assert not list(tmp_path.iterdir())
