"""Reading a column out of an answer in words, such as a language model gives.

The most explicit form in the text decides, and a tag is more explicit than any prose. Where that form
names no single column, the answer is unreadable: a guess would be graded as the agent's move.
"""

import re

from marlin.agents.interface import Reply, checked
from marlin.errors import InputError
from marlin.position import Position

_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
_READ = 20_000  # characters, from the end: a conclusion comes last
_SHOWN = 200

_DIGITS = r"(?<![\w.-])-?[0-9]{1,9}(?![\w%]|[.,-][0-9])"
_NUMBER = rf"(?:{_DIGITS}|\b(?:{'|'.join(_CARDINALS)})\b)"
_LETTER = r"\b(?:[b-hj-l]\b|[ai]\b(?! ?['\w]))"  # "a" and "i" are words too
_PLACE = rf"\b(?:{'|'.join(_ORDINALS)}|[0-9]{{1,2}}(?:st|nd|rd|th)|middle|cent(?:er|re|ral)|\w+most)"
_COLUMN = (
    rf"(?:\bcol(?:umn)?(?: number| no\.)?[ :=#]*(?:({_NUMBER}|{_LETTER})|([0-9]{{1,2}})\b(?![.,-][0-9]))"
    rf"|(?:the )?({_PLACE}) column(?! from the right)(?! ?[(,:]? ?(?:column )?[0-9]))"
)
_TARGET = rf"(?:{_COLUMN}|([a-l][0-9])\b|({_DIGITS})(?! (?:in a row|discs?|pieces?|moves?|ply|plies)\b))"
_ALTERNATIVE = re.compile(rf",? ?(?:or|and|/|,) ?(?:maybe |perhaps )?(?:in )?(?:{_COLUMN}|{_NUMBER}(?! \w))")
_DOUBT = re.compile(
    r"\b(?:not|never|cannot|avoid\w*|instead of|rather than|if|unless|would|could|might|"
    r"opponent|you|they|he|she)\b|n't\b"
)
_CLAUSE_END = re.compile(
    r"[.!?;:,\n]|\b(?:so|but|therefore)\b|\byou should\b|(?<!\bif )(?<!unless )(?<!think )\bi\b(?: would\b)?"
)

_ALONE = rf"[ (]*(?:{_COLUMN}|({_NUMBER})|([a-l][0-9]?))[ ).!]*"

_THOUGHTS = "think|thinking|thought|thoughts|reasoning|analysis|scratchpad"
_THOUGHT = re.compile(rf"<({_THOUGHTS})>.*?(?:</\1>|\Z)", re.DOTALL)
_KEY = "(?:final_|best_)?(?:answer|move|action|choice|column|col)"
_TAG = re.compile(
    rf"<{_KEY}>([^<]*)(?:</|\Z)"
    rf"""|["']{_KEY}["'] ?: ?("[^"]*"|'[^']*'|-?[0-9][0-9.]*)"""
    r"|\\boxed ?\{(?:\\text\w* ?\{)?([^{}]*)\}"
    r"|\[(col(?:umn)? ?[0-9]+)\]"
)
_LAST_LINE = re.compile(rf"(?:\A|\n){_ALONE}\Z")
_MARKED = re.compile(
    rf"(?:\bbestmove |\b(?:answer|move|action|choice)(?: is:?| ?[:=])\s*)(?:{_TARGET}|({_LETTER}))"
)
_DECISION = re.compile(
    rf"\b(?:play|choose|pick|select|take|drop|place|put|go|going|playing|dropping|placing)"
    rf"(?: (?:my|a|the|it)(?: [a-z]+)?)?(?: (?:in|into|with|for|at|on|to))? {_TARGET}"
)
_FIRST_LINE = re.compile(rf"\A{_ALONE}\n")
_FORMS = [(_LAST_LINE, _MARKED), (_DECISION,), (_FIRST_LINE,)]
"""From the most explicit. Those of one rank must agree."""
_MENTIONS = [re.compile(_COLUMN), re.compile(rf"({_DIGITS})(?![ -]in[ -]a[ -]row)")]
_GAME = re.compile(r"\bconnect[ -]?(?:[3-6]|three|four|five|six)\b")
_FULL = re.compile(r" (?:is|was) (?:already )?(?:full|not|bad|illegal)\b| loses\b")


class Wording:
    """How text names a column: the number of the first, and a pattern if the agent has its own form."""

    def __init__(self, zero_based: bool = False, pattern: str | None = None) -> None:
        self.first = 0 if zero_based else 1
        try:
            self.pattern = None if pattern is None else re.compile(pattern)
        except (re.error, TypeError, OverflowError) as error:
            raise InputError(
                f"The answer pattern {pattern!r:.80} is no regular expression: {error}"
            ) from None
        if self.pattern and not self.pattern.groups:
            raise InputError(rf"The answer pattern {pattern!r:.80} needs a group for the column, as in C(\d)")

    def reply(self, agent: str, text: str, position: Position) -> Reply:
        """The reply that these words amount to. One that shows the other way of counting ends the run."""
        plain, width = " ".join(text.split()), position.width
        said = f"said {plain if len(plain) <= _SHOWN else '...' + plain[-_SHOWN:]!r}"
        column = self.column(text, width)
        if column is None:
            cause = "in which the pattern finds" if self.pattern else "which names"
            return Reply(None, "unreadable", f"{said}, {cause} no single column")
        if self.first and column == -1:
            raise InputError(f"The agent {agent} {said}, but columns count from 1. From 0, give --zero-based")
        if not self.first and column == width:
            raise InputError(
                f"The agent {agent} {said}, but with --zero-based its columns are 0 to {width - 1}"
            )
        span = f"{self.first} to {width - 1 + self.first}"
        return checked(column, position, f"{said}, but the columns are {span}", said)

    def column(self, text: str, width: int) -> int | None:
        """The 0-based column that a text gives as its move. It may be off the board.

        >>> Wording().column("Column 3 is tempting, but I'll play column 4 to block.", 7)
        3
        >>> Wording().column("Either 3 or 4.", 7) is None
        True
        """
        text = text[-_READ:].strip()
        if self.pattern:
            return _only({self._in_prose(match[1] or "", width) for match in self.pattern.finditer(text)})
        text = _THOUGHT.sub("\n", text.lower()).rpartition("</think>")[2]
        if tagged := ["".join(groups).strip("'") for groups in _TAG.findall(text)]:
            return _only({self._in_prose(answer, width) for answer in tagged} - {None})
        return self._in_prose(text, width)

    def _in_prose(self, text: str, width: int) -> int | None:
        text = text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        text = re.sub(r"[*_`\"$\[\]{}\ufeff]|[^\S\n]", " ", text)
        text = _GAME.sub("the game", re.sub(" +", " ", text)).strip()
        for forms in _FORMS:
            if found := [match for form in forms for match in _asserted(form, text)[-1:]]:
                break
        else:
            found = next((_asserted(mention, text) for mention in _MENTIONS if mention.search(text)), [])
        if any(_ALTERNATIVE.match(text, match.end()) for match in found):
            return None
        return _only({self._value(next(filter(None, match.groups())), width) for match in found})

    def _value(self, word: str, width: int) -> int | None:
        """Only a number depends on where counting starts: "d" and "the fourth" do not."""
        if number := re.fullmatch("(-?[0-9]+)(st|nd|rd|th)?", word):
            return int(number[1]) - (1 if number[2] else self.first)
        if re.fullmatch("c[0-9]", word):  # the cell c4, or short for column 4
            return _only({2, int(word[1]) - self.first})
        if re.fullmatch("[a-l][0-9]?", word):
            return ord(word[0]) - ord("a")
        if word in _CARDINALS:
            return _CARDINALS.index(word) - self.first
        if word in _ORDINALS:
            return _ORDINALS.index(word)
        if word.startswith(("mid", "cent")):
            return width // 2 if width % 2 else None
        return {"leftmost": 0, "rightmost": width - 1}.get(word)


def _only(columns: set[int | None]) -> int | None:
    return columns.pop() if len(columns) == 1 else None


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
