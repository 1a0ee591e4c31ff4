"""Many clients at once on `marlin serve`: is every answer right or a clean refusal, and is memory flat?

    python benchmarks/load.py FILE... [--clients 32] [--seconds 30] [-- OPTIONS FOR marlin serve]

Each FILE holds lines of `moves score` for 7x6, as Pascal Pons's test sets do. Clients ask `/solve` for
those positions and for openings with published scores, one request after another. One request in
twenty hangs up before its answer. Needs the `dev` extra.
"""

import argparse
import asyncio
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import psutil

OPENINGS = [("", 1), ("4", -1), ("4433", 18), ("4453", -2)]
FULL_COLUMN = 100
HANG_UPS = 0.05
BUSY_PAUSE = 0.05
FLAT_MB = 10

Cases = dict[str, list[tuple[str, int]]]


class Tally:
    """What became of the requests, by the set that their position came from."""

    def __init__(self) -> None:
        self.ends: dict[str, Counter[str]] = defaultdict(Counter)
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.faults: list[str] = []
        self._rows: dict[str, list[int]] = {}

    def judge(self, name: str, moves: str, score: int, status: int, body: dict, seconds: float) -> None:
        """A right answer has the published score, marks the full columns, and never changes."""
        row = body.get("score", [])
        if status == 503 and body["error"] in ("busy", "not_proven"):
            end = body["error"]
        elif (
            status == 200
            and body["pos"] == moves
            and [value == FULL_COLUMN for value in row] == [moves.count(column) == 6 for column in "1234567"]
            and max(value for value in row if value != FULL_COLUMN) == score
            and self._rows.setdefault(moves, row) == row
        ):
            end = "right"
            self.seconds[name].append(seconds)
        else:
            end = "wrong"
            self.faults.append(f"{moves!r} should score {score}, but got {status} {body}")
        self.ends[name][end] += 1


async def client(port: int, cases: Cases, deadline: float, rng: random.Random, tally: Tally) -> None:
    """A bare HTTP client, so that the server, not the client, gets the processor."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    while (started := time.monotonic()) < deadline:
        name = rng.choice(list(cases))
        moves, score = rng.choice(cases[name])
        writer.write(f"GET /solve?pos={moves} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        if rng.random() < HANG_UPS:
            await asyncio.sleep(0.005)
            writer.close()
            tally.ends[name]["hung up"] += 1
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            continue
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        body = json.loads(await reader.readexactly(int(re.search(r"content-length: (\d+)", head)[1])))
        tally.judge(name, moves, score, int(head.split()[1]), body, time.monotonic() - started)
        if body.get("error") == "busy":
            await asyncio.sleep(BUSY_PAUSE)
    writer.close()


async def load(server: psutil.Process, port: int, cases: Cases, clients: int, seconds: float):
    """The tally, and the server's resident megabytes after each tenth of the run."""
    tally, memory, deadline = Tally(), [], time.monotonic() + seconds
    async with asyncio.TaskGroup() as group:
        for seed in range(clients):
            group.create_task(client(port, cases, deadline, random.Random(seed), tally))
        for _ in range(10):
            await asyncio.sleep(seconds / 10)
            memory.append(server.memory_info().rss / 2**20)
    return tally, memory


def report(tally: Tally, memory: list[float]) -> bool:
    """Print the results, and say whether they pass."""
    ends = ("right", "busy", "not_proven", "hung up", "wrong")
    print(f"{'positions':14}", *(f"{end:>10}" for end in (*ends, "median ms", "99% ms")))
    for name, counts in sorted(tally.ends.items()):
        times = sorted(tally.seconds[name]) or [float("nan")]
        typical = statistics.median(times), times[int(0.99 * len(times))]
        print(f"{name:14}", *(f"{counts[end]:10}" for end in ends), *(f"{1000 * t:10.1f}" for t in typical))
    # The first third is left out: the table's pages become resident as they are first written.
    growth = max(memory[3:]) - memory[2]
    print("resident MB:", *(f"{mb:.0f}" for mb in memory), f"({growth:+.1f} after the first third)")
    for fault in tally.faults[:10]:
        print(fault)
    return any(tally.seconds.values()) and not tally.faults and growth < FLAT_MB


def main() -> None:
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--no-openings", action="store_true", help="for a server without a book")
    options = parser.parse_args(sys.argv[1:split])

    cases: Cases = {} if options.no_openings else {"openings": OPENINGS}
    for path in options.files:
        cases[path.name] = [
            (moves, int(score)) for moves, score in map(str.split, path.read_text().splitlines())
        ]

    command = [sys.executable, "-m", "marlin", "serve", "--port", "0", *sys.argv[split + 1 :]]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r":(\d+)/", server.stdout.readline()) or sys.exit("The server did not start")
            passed = report(*asyncio.run(load(server, int(port[1]), cases, options.clients, options.seconds)))
        finally:
            server.terminate()
    sys.exit(0 if passed else "FAILED")


if __name__ == "__main__":
    main()
