import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from marlin import InputError, Position
from marlin.agents.words import Wording


def column_named(text, width, **wording):
    column = Wording(**wording).column(text, width)
    return None if column is None else column + 1


def read_reply(text, position, **wording):
    return Wording(**wording).reply("bot", text, position)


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
        "Move: d",
        "<reasoning>I looked at column b first.</reasoning><move>d</move>",
        "<reasoning><move>2</move> fails.</reasoning>\n<MOVE> 4 </MOVE>",
        "I play column 2 next time.\n<answer>column four</answer>\n2",
        "<answer><move>4</move></answer>",
        r"<answer>\boxed{4}</answer>",
        "I play 3 later. <move>4",
        "I play column 3 later. [col 4]",
        '{"why": "I play 3 later", "action": "drop", "column": 4}',
        "{'move': 'd'}",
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
        "C4",
        "I play c5.",
        "Move: C1",
        "<move>C4</move>",
        "<move>3</move> or <move>4</move>",
        "I play column 4. <move>pass</move>",
        "<move>3 or 4</move>",
        "Answer: 3\n4",
        "<reasoning>I play column 1.</reasoning>",
        "<think>I play column 1",
    ],
)
def test_no_column_is_guessed(text):
    assert read_reply(text, Position()).column is None


@pytest.mark.parametrize(
    ("text", "fault"),
    [("-1", "illegal"), ("column 8", "illegal"), ("1", "illegal"), ("pass", "unreadable")],
)
def test_an_illegal_move_is_told_from_an_unreadable_answer(text, fault):
    assert read_reply(text, Position("111111")).fault == fault


@pytest.mark.parametrize(
    "text", ["3", "[col 3]", "column three", "<move>3</move>", "d", "the fourth column", "the 4th column"]
)
def test_counting_from_0_moves_only_the_numbers(text):
    assert read_reply(text, Position(), zero_based=True).column == 3


@pytest.mark.parametrize(("text", "zero_based"), [("0", False), ("I play column zero", False), ("7", True)])
def test_an_answer_that_shows_the_other_way_of_counting_ends_the_run(text, zero_based):
    with pytest.raises(InputError, match=f"bot said '{text}'.*--zero-based"):
        read_reply(text, Position(), zero_based=zero_based)


def test_a_pattern_states_the_form():
    texts = ["C4", "I play 2? No: C4, C4!", "C3 or C4", "4", "C"]
    assert [column_named(text, 7, pattern=r"C(\d)?") for text in texts] == [4, 4, None, None, None]
    assert column_named("drop=3", 7, pattern="=(.)", zero_based=True) == 4
    assert column_named("drop=D", 7, pattern="=(.)$") == 4


@pytest.mark.parametrize(("pattern", "cause"), [("C(", "no regular expression"), ("C.", "needs a group")])
def test_a_bad_pattern_is_refused(pattern, cause):
    with pytest.raises(InputError, match=cause):
        Wording(pattern=pattern)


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
    text = " ".join(words)
    assume(column_named(text, 7) != 0)
    reply = read_reply(text, Position())
    assert (reply.column in range(7)) != (reply.fault is not None)
