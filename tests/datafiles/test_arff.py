from contextlib import ExitStack

import pytest

from marlin import InputError
from marlin.datafiles.arff import arff_records
from marlin.datafiles.content import Content
from marlin.datafiles.lines import TextFile

HEADER = [
    "@relation games",
    "% @attribute hidden string",
    "@attribute 'the moves' string",
    "@ATTRIBUTE\tply\tINTEGER",
    "  @attribute share real",
    "@attribute class{win, 'a draw'}",
    "@data",
]


@pytest.fixture
def records(tmp_path):
    def read(*lines):
        (tmp_path / "a").write_text("\n".join(lines))
        with open(tmp_path / "a", "rb", buffering=0) as file:
            return list(arff_records(TextFile(Content(file, ExitStack()))))

    return read


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("4433,4,0.5,win", ["4433", 4, 0.5, "win"]),
        (" '4, 4' , 2 , 1e1 , 'a draw' ", ["4, 4", 2, 10.0, "a draw"]),
        ('"it\'s, so",?,,?', ["it's, so", None, None, None]),
        (r"'it\'s\n\\\%',1,1,win", ["it's\n\\%", 1, 1.0, "win"]),
        ("'',44444433333322222211,1,win", ["", 44444433333322222211, 1.0, "win"]),
        ("{0 '4,4', 3 'a draw'}", ["4,4", 0, 0.0, "a draw"]),
        ("{0 44,1 ?}", ["44", None, 0.0, "win"]),
        ("{ }", ["0", 0, 0.0, "win"]),
    ],
)
def test_rows(records, line, values):
    names, row = records(*HEADER, line)
    assert names.cells == ["the moves", "ply", "share", "class"]
    assert repr(row.cells) == repr(values)


@pytest.mark.parametrize("line", ["44,2,1", "44,2,half,win", "'44,2,1,win", "{4 win}"])
def test_bad_rows(records, line):
    assert "does not fit" in records(*HEADER, line)[1].fault


@pytest.mark.parametrize(
    ("lines", "cause"),
    [(["@relation a", "@data"], "no @attribute"), ([*HEADER[:-1], "44,2,1,win"], "no @data")],
)
def test_bad_headers(records, lines, cause):
    with pytest.raises(InputError, match=cause):
        records(*lines)
