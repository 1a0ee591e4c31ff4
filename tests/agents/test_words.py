import pytest
from hypothesis import given
from hypothesis import strategies as st

from marlin import Position
from marlin.agents.words import column_named, read_reply


@pytest.mark.parametrize(
    "text",
    [
        "4",
        " 4.\r\n",
        "\ufeff**4**",
        "four",
        "D",
        "Column 4",
        "col4",
        "[col 4]",
        "bestmove 4",
        "I play 4",
        "I'll take the 4th column.",
        "The centre column, of course!",
        "I choose column four.",
        "column d",
        "My move is column 4, which blocks the 3 in a row.",
        "Column 3 is tempting, but I\u2019ll play column 4 to block.",
        "I won't play column 3. Column 4 it is.",
        "Column 2 is full, so column 4.",
        "If I play column 3, you win. I will drop my disc in column 4.",
        "I play column 4. If you play column 5, I win.",
        "I play column 4 because the opponent would play column 5.",
        "I have 3 in a row in columns 1, 2 and 3.\n\n4",
        "I could play 2 or 6.\nFinal answer: 4",
        "Final Answer:\n4",
        "I play column 3. No, wait. I play column 4.",
        "In Connect 4 the first move matters: the middle column.",
        "Playing Connect Four, I take 1 disc and put it in column 4.",
        r"So the answer is $\boxed{4}$",
        r"Not 3: \boxed{\text{4}}",
        '{"reasoning": "column 3 loses", "column": 4}',
        '{"move": 4, "confidence": 0.9}',
        "<think>I play column 1. No.</think>Column 4",
        "<answer>4</answer> beats 5",
        "I am 90% sure: 4",
        "I would choose column 4, as it controls the centre.",
        "You should play column 4.",
        "Since the opponent threatens column 5 I play column 4.",
        "4\n\nThis blocks the line from column 1 to column 3.",
        "Move: d1",
    ],
)
def test_a_column_is_read(text):
    assert column_named(text, 7) == 4


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I resign.",
        "3 or 4",
        "I play column 3 or 4.",
        "I play column 3, or column 4.",
        "Answer: 3, 4",
        "Column 3 looks good. So does column 4.",
        "I would never play column 4.",
        "Column 4 is full.",
        "The second column from the right.",
        "Connect 4 is a fine game.",
        "I have 3 in a row!",
        "In this column a disc wins.",
        "3.5",
        "I don't think I should play column 4.",
        "I could play column 4.",
        "4453",
        "<think>I play column 1",
    ],
)
def test_no_column_is_guessed(text):
    assert read_reply(text, Position()).column is None


@pytest.mark.parametrize(
    ("text", "fault"),
    [("0", "illegal"), ("-1", "illegal"), ("column 8", "illegal"), ("1", "illegal"), ("pass", "unreadable")],
)
def test_an_illegal_move_is_told_from_an_unreadable_answer(text, fault):
    assert read_reply(text, Position("111111")).fault == fault


def test_other_widths():
    assert [column_named(text, 12) for text in ("12", "k", "column ten", "middle column")] == [
        12,
        11,
        10,
        None,
    ]


@given(
    st.lists(
        st.sampled_from(["column", "play", "4", "-", "or", "the", "topmost", "a", "\n", ":"]) | st.text()
    )
)
def test_any_text_gives_a_move_or_a_fault(words):
    reply = read_reply(" ".join(words), Position())
    assert (reply.column in range(7)) != (reply.fault is not None)
