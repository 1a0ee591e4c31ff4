"""The secret that tells the user who runs the server from its visitors."""

import re
from contextlib import suppress
from secrets import token_hex

from marlin.practice.database import data_folder
from marlin.system.writing import saving


def owners_secret() -> str:
    """This user's secret, made anew if missing or damaged. If none can be kept, it lasts for one run."""
    path = data_folder() / "secret"
    with suppress(OSError):
        if kept := re.fullmatch(rb"([0-9a-f]{48})\s*", path.read_bytes()):
            return kept[1].decode()
    secret = token_hex(24)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with saving(path, force=True, private=True) as file:
            file.write(secret.encode())
    return secret
