"""This machine's processes as a pool for the runner, for a job that spends its time in Python.

Not `multiprocessing`: it either forks the caller's threads away, or runs the caller's script again.
"""

import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from marlin.errors import MarlinError
from marlin.runner.crews import ANYWHERE
from marlin.runner.orders import Start, Steered
from marlin.system.children import APART


class Processes:
    """Each process has a pickled copy of the job. It ends with its input, so it cannot outlive this one."""

    def __init__(self, job: Steered, count: int) -> None:
        pickled = pickle.dumps(job)
        self._executor = ThreadPoolExecutor(count, "marlin-batch")
        self._idle: SimpleQueue[tuple[subprocess.Popen[bytes], bytes]] = SimpleQueue()
        self._processes = [
            subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                **APART,  # Ctrl-C is for this process to handle
            )
            for _ in range(count)
        ]
        for process in self._processes:
            self._idle.put((process, pickled))

    def processes(self) -> dict[str, int]:
        return {ANYWHERE: len(self._processes)}

    def submit(self, order: Start, process: str) -> Future[Any]:
        return self._executor.submit(self._run, order)

    def cancel(self, ticket: str, process: str) -> None:
        """A process hears nothing while it works: its task runs to the end, or until `close`."""

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self._executor.shutdown(cancel_futures=True)
        for process in self._processes:
            with suppress(OSError), process:
                pass

    def _run(self, order: Start) -> Any:
        process, unsent = self._idle.get()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(unsent + pickle.dumps(order))
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise MarlinError(f"A worker process ended with status {process.wait()}") from None
        finally:
            self._idle.put((process, b""))
        if error:
            raise error
        return result


def _serve() -> None:
    tasks, results = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    job = pickle.load(tasks)
    while True:
        order = pickle.load(tasks)
        try:
            pickle.dump((order.carry_out(job), None), results)
        except MarlinError as error:
            pickle.dump((None, error), results)
        results.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        _serve()
    os._exit(0)
