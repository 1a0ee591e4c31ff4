"""Telling the user of a job that ends early whether any of its work is kept."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from marlin.errors import MarlinError
from marlin.runner.journal import Journal


@contextmanager
def resumable(journal: Journal, pieces: str) -> Iterator[Journal]:
    """Close a journal at the end. If it holds `pieces` of work, an interruption or a failure says so."""
    kept = f"finished {pieces} are kept; the same command resumes"
    with closing(journal):
        try:
            yield journal
        except KeyboardInterrupt:
            if _holds_work(journal):
                raise KeyboardInterrupt(f"the {kept}") from None
            raise
        except MarlinError as error:
            # Its subclasses are faults in the input, which the same command would meet again.
            if type(error) is MarlinError and _holds_work(journal):
                raise MarlinError(f"{error}. The {kept}") from error
            raise


def _holds_work(journal: Journal) -> bool:
    return journal.path.exists() and any(journal.records())
