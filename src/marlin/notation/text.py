"""Clean text, within the limits on length and nesting."""

import re

from marlin.errors import InputError

MAX_BYTES = 1 << 20
"""The largest file that can hold one position. Only a JSON object, such as a replay, may need it all."""
MAX_TEXT = 20_000
"""The most characters in any other form."""
MAX_NESTING = 16

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\x1a", "")  # invisible
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | {"\u2026": "..."}
    | {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full-width ASCII
)
_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\(B")
_WRAPPED = re.compile(r"""=?"([^"]*)"|'([^']*)'?|`([^`]*)`|```(?:[a-z]*\n)?([^`]*)```""")


def clean(text: str) -> str:
    """Text without what editors, chat programs and spreadsheets add to it. Tabs stay: they may part cells."""
    limit = MAX_BYTES if text[:100].lstrip("\ufeff \t\r\n").startswith("{") else MAX_TEXT
    if len(text) > limit:
        raise InputError(f"The position is too long: the limit is {limit:,} characters")
    text = plain_characters(text).replace("\r\n", "\n").replace("\r", "\n").strip(" \n")
    if wrapped := _WRAPPED.fullmatch(text):
        return wrapped[wrapped.lastindex or 0].strip(" \n")
    return text


def plain_characters(text: str) -> str:
    """Text without a terminal's colour codes, invisible marks or typographic forms."""
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    return text if text.isascii() and "\x1a" not in text else text.translate(_TYPOGRAPHY)


def field_name(name: str) -> str:
    """One spelling for the name of a field, whatever its case and separators."""
    return re.sub(r"[\s_.-]", "", name.lower())


def quote(value: object) -> str:
    """A piece of the input, short and on one line, for a message."""
    if isinstance(value, str):
        return repr(value if len(value) <= 24 else value[:21] + "...")
    if value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**24):
        return repr(value)
    return f"a value of type {type(value).__name__}"
