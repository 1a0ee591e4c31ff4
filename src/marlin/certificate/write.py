"""Writing a proof. The checker's own walk asks for the moves, so only a valid proof is ever written."""

import lzma
from collections.abc import Callable

from marlin.certificate.check import MAGIC, MAX_BYTES, Claim, InvalidProof, walk

# Neighbouring letters differ only in their low bits, so LZMA's default contexts would just dilute it.
_FILTERS = [{"id": lzma.FILTER_LZMA2, "dict_size": 2**20, "lc": 0, "pb": 0, "nice_len": 273}]


def write(claim: Claim, choose: Callable[[int, int], int]) -> bytes:
    """The file that proves a claim. `choose` gives a column for the prover's discs and the opponent's."""
    letters = bytearray()

    def record(mine: int, theirs: int) -> int:
        column = choose(mine, theirs)
        letters.append(ord("a") + column)
        return column

    walk(claim, record)
    data = pack(claim, bytes(letters))
    if len(data) > MAX_BYTES:
        raise InvalidProof(f"The file is too large: the limit is {MAX_BYTES:,} bytes")
    return data


def pack(claim: Claim, letters: bytes) -> bytes:
    """The reverse of `check.parse`. The standard game is written as version 1, which every checker reads."""
    version, name = (1, "size") if claim.connect == 4 and not claim.cylinder else (2, "rules")
    header = (
        f"{MAGIC} {version}\n{name} {claim.game}\nmoves {claim.moves or '-'}\noutcome {claim.outcome}\n\n"
    )
    return header.encode() + lzma.compress(letters, check=lzma.CHECK_CRC32, filters=_FILTERS)
