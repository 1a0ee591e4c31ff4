import pytest

from marlin.datafiles.arff import attributes_of, row_of

HEADER = [
    "@relation games",
    "% @attribute hidden string",
    "@attribute 'the moves' string",
    "@ATTRIBUTE\tply\tINTEGER",
    "  @attribute share real",
    "@attribute class{win, 'a draw'}",
]
ATTRIBUTES = attributes_of(HEADER)


def test_names():
    assert [attribute.name for attribute in ATTRIBUTES] == ["the moves", "ply", "share", "class"]


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("4433,4,0.5,win", ["4433", 4, 0.5, "win"]),
        (" '4, 4' , 2.0 , 1e1 , \"a draw\" ", ["4, 4", 2, 10.0, "a draw"]),
        ("'?',?,,?", ["?", None, None, None]),
        (r"'it\'s\n\\\%\u00e9\101',1,1,", ["it's\n\\%éA", 1, 1.0, None]),
        ("'',44444433333322222211,1,win", ["", 44444433333322222211, 1.0, "win"]),
        ("{0 '4,4', 3 'a draw'}", ["4,4", 0, 0.0, "a draw"]),
        ("{0 44,1 ?}", ["44", None, 0.0, "win"]),
        ("{ }", ["0", 0, 0.0, "win"]),
    ],
)
def test_rows(line, values):
    assert repr(row_of(line, ATTRIBUTES)) == repr(values)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("44,2,1", "3 values for 4 attributes"),
        ("44,2,1,loss", "loss. is no value of .class"),
        ("44,inf,1,win", "inf. is no value of .ply"),
        ("44,2,half,win", "half. is no value of .share"),
        ("'44,2,1,win", "a quote or a comma is missing"),
        ("4 4,2,1,win", "a quote or a comma is missing"),
        ("{4 win}", "no attribute 4"),
    ],
)
def test_bad_rows(line, cause):
    with pytest.raises(ValueError, match=cause):
        row_of(line, ATTRIBUTES)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "no @attribute"),
        (["@attribute moves"], "needs a name and a type"),
        (["@attribute bag relational"], "unknown type"),
        (["@attribute a real", "@attribute a string"], "same name"),
    ],
)
def test_bad_headers(lines, cause):
    with pytest.raises(ValueError, match=cause):
        attributes_of(lines)
