"""Move strings that a spreadsheet has taken for numbers."""

import re

from marlin.errors import InputError
from marlin.notation.text import quote

KEPT_DIGITS = 15
"""A spreadsheet keeps so many digits of a number, and turns the rest into zeros."""

_DECIMAL = re.compile(r"([0-9]+)\.0*|([0-9]{2,}),0{1,2}")
_SCIENTIFIC = re.compile(r"([0-9])(?:[.,]([0-9]+))?[eE]\+?([0-9]{1,3})")
_THOUSANDS = re.compile(r"([0-9]{1,3}(?:,[0-9]{3})+)(?:\.0+)?")


def restore_digits(text: str) -> str | None:
    """The digits behind ``4453.0``, ``4,453`` or ``4.453E+03``; None if the text is no such number."""
    if match := _DECIMAL.fullmatch(text):
        digits = match[1] or match[2]
    elif match := _THOUSANDS.fullmatch(text):
        digits = match[1].replace(",", "")
    elif match := _SCIENTIFIC.fullmatch(text):
        shown, length = match[1] + (match[2] or ""), int(match[3]) + 1
        if len(shown) < length:
            raise _lost(text)
        if shown[length:].strip("0"):
            return None
        digits = shown[:length]
    else:
        return None
    if len(digits) > KEPT_DIGITS:
        raise _lost(text)
    return digits


def refuse_rounded(digits: str, zero_based: bool) -> None:
    """Refuse a string of digits that a spreadsheet has, or may have, filled up with zeros."""
    if len(digits) <= KEPT_DIGITS or digits[KEPT_DIGITS:].strip("0") or digits[0] == "0":
        return
    if zero_based:
        raise InputError(
            f"{quote(digits)} has only zeros after digit {KEPT_DIGITS}, as when a spreadsheet has lost the "
            "digits. If the zeros are moves, put commas between the moves"
        )
    raise _lost(digits)


def _lost(text: str) -> InputError:
    return InputError(
        f"A spreadsheet has rounded {quote(text)} and the digits are lost: "
        "format the column as text and enter the moves again"
    )
