"""Jobs that kill -9 their own Dask worker at a chosen moment. Workers import them from here.

Each task is the path of a marker file, which tells a second attempt from the first.
"""

import os


def _first_attempt(marker):
    first = not marker.exists()
    marker.touch()
    return first


def _die():
    os.kill(os.getpid(), 9)


class _FatalToSend:
    def __reduce__(self):
        _die()


def while_working(marker):
    return _die() if _first_attempt(marker) else "done"


def while_sending(marker):
    return _FatalToSend() if _first_attempt(marker) else "done"


def while_sending_then_fail(marker):
    if _first_attempt(marker):
        return _FatalToSend()
    raise OSError("disk full")
