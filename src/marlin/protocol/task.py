"""A search on its own thread, so that the session can go on listening."""

import threading
from collections.abc import Callable


class Task:
    """Work that starts at once. Unlike an executor's, its thread never holds up the end of the program."""

    def __init__(self, work: Callable[[], str]) -> None:
        self._outcome: str | BaseException = ""
        self._done = threading.Event()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def wait(self, seconds: float) -> bool:
        """Whether the work has ended, after waiting for at most so long."""
        return self._done.wait(seconds)

    def result(self) -> str:
        """What the ended work returned. If it raised, so does this."""
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        return self._outcome

    def _run(self, work: Callable[[], str]) -> None:
        try:
            self._outcome = work()
        except BaseException as error:
            self._outcome = error
        self._done.set()
