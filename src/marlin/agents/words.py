"""Reading a column out of an answer in words, such as a language model gives.

The most explicit form in the text decides. Where that form names no single column, the answer is
unreadable: a guess would be graded as the agent's move.
"""

import re

from marlin.agents.interface import Reply, checked
from marlin.position import Position

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_VALUES = {word: n for words in (_CARDINALS, _ORDINALS) for n, word in enumerate(words.split(), 1)}
_READ = 20_000  # characters, from the end: a conclusion comes last
_SHOWN = 200

_DIGITS = r"(?<![\w.-])-?[0-9]{1,9}(?![\w%]|[.,-][0-9])"
_NUMBER = rf"(?:{_DIGITS}|\b(?:{_CARDINALS.replace(' ', '|')})\b)"
_LETTER = r"\b(?:[b-hj-l]\b|[ai]\b(?! ?['\w]))"  # "a" and "i" are words too
_PLACE = rf"\b(?:{_ORDINALS.replace(' ', '|')}|[0-9]{{1,2}}(?:st|nd|rd|th)|middle|cent(?:er|re|ral)|\w+most)"
_COLUMN = (
    rf"(?:\bcol(?:umn)?(?: number| no\.)?[ :=#]*(?:({_NUMBER}|{_LETTER})|([0-9]{{1,2}})\b(?![.,-][0-9]))"
    rf"|(?:the )?({_PLACE}) column(?! from the right)(?! ?[(,:]? ?(?:column )?[0-9]))"
)
_TARGET = rf"(?:{_COLUMN}|([a-l])[0-9]\b|({_DIGITS})(?! (?:in a row|discs?|pieces?|moves?|ply|plies)\b))"
_ALTERNATIVE = re.compile(rf",? ?(?:or|and|/|,) ?(?:maybe |perhaps )?(?:in )?(?:{_COLUMN}|{_NUMBER}(?! \w))")
_DOUBT = re.compile(
    r"\b(?:not|never|cannot|avoid\w*|instead of|rather than|if|unless|would|could|might|"
    r"opponent|you|they|he|she)\b|n't\b"
)
_CLAUSE_END = re.compile(
    r"[.!?;:,\n]|\b(?:so|but|therefore)\b|\byou should\b|(?<!\bif )(?<!unless )(?<!think )\bi\b(?: would\b)?"
)

_ALONE = rf"[ (]*(?:{_COLUMN}|({_NUMBER})|([a-l])[0-9]?)[ ).!]*"

_FORMS = [
    # The whole answer, or its last line.
    re.compile(rf"(?:\A|\n){_ALONE}\Z"),
    # A marked answer.
    re.compile(
        rf"(?:\\boxed ?(?:\\text ?)?|<(?:answer|move)> ?|\bbestmove "
        rf"|\b(?:answer|move|action|choice)(?: is:?| ?[:=])\s*){_TARGET}"
    ),
    # A decision.
    re.compile(
        rf"\b(?:play|choose|pick|select|take|drop|place|put|go|going|playing|dropping|placing)"
        rf"(?: (?:my|a|the|it)(?: [a-z]+)?)?(?: (?:in|into|with|for|at|on|to))? {_TARGET}"
    ),
    # The first line.
    re.compile(rf"\A{_ALONE}\n"),
]
_MENTIONS = [re.compile(_COLUMN), re.compile(rf"({_DIGITS})(?![ -]in[ -]a[ -]row)")]
_GAME = re.compile(r"\bconnect[ -]?(?:[3-6]|three|four|five|six)\b")
_FULL = re.compile(r" (?:is|was) (?:already )?(?:full|not|bad|illegal)\b| loses\b")


def read_reply(text: str, position: Position) -> Reply:
    """The reply that these words amount to."""
    plain = " ".join(text.split())
    said = f"said {plain if len(plain) <= _SHOWN else '...' + plain[-_SHOWN:]!r}"
    number = column_named(text, position.width)
    if number is None:
        return Reply(None, "unreadable", f"{said}, which names no single column")
    return checked(number - 1, position, f"{said}, but the columns are 1 to {position.width}", said)


def column_named(text: str, width: int) -> int | None:
    """The column, counted from 1, that a text gives as its move. It may be off the board.

    >>> column_named("Column 3 is tempting, but I'll play column 4 to block.", 7)
    4
    >>> column_named("Either 3 or 4.", 7) is None
    True
    """
    text = text[-_READ:].lower().rpartition("</think>")[2].partition("<think>")[0]
    text = re.sub(r"[*_`\"$\[\]{}\ufeff]|[^\S\n]", " ", text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
    text = _GAME.sub("the game", re.sub(" +", " ", text)).strip()
    for form in _FORMS:
        if found := _asserted(form, text):
            last = found[-1]
            return None if _ALTERNATIVE.match(text, last.end()) else _value(last, width)
    for mention in _MENTIONS:
        if mention.search(text):
            found = _asserted(mention, text)
            named = {_value(match, width) for match in found}
            offers_another = any(_ALTERNATIVE.match(text, match.end()) for match in found)
            return named.pop() if len(named) == 1 and not offers_another else None
    return None


def _asserted(form: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The matches that are not denied, supposed, or said of the opponent."""
    return [
        match
        for match in form.finditer(text)
        if match[0].startswith("\n")
        or not (
            _DOUBT.search(_CLAUSE_END.split(text[max(0, match.start() - 100) : match.start()])[-1])
            or _FULL.match(text, match.end())
        )
    ]


def _value(match: re.Match[str], width: int) -> int | None:
    word = next(filter(None, match.groups()))
    if digits := re.match("-?[0-9]+", word):
        return int(digits[0])
    if len(word) == 1:
        return ord(word) - ord("a") + 1
    if word.startswith(("mid", "cent")):
        return (width + 1) // 2 if width % 2 else None
    return (_VALUES | {"leftmost": 1, "rightmost": width}).get(word)
