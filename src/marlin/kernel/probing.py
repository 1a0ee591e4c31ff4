"""Which question to ask next about a score. The kernel compiles this, and the host calls it as it is."""


def next_probe(lower: int, upper: int, floor: int, ceiling: int) -> int:
    """A number to compare the score with, given its bounds and the range in which it matters.

    A probe far from 0 asks about a quick win, which is a shallow search. So while the bounds are wide,
    probes lean outward: a lopsided position is then settled without ever paying for a deep one.
    """
    probe = (lower + upper) >> 1
    if upper - lower > 10:
        probe = min(probe, -(-lower >> 1)) if probe <= 0 else max(probe, upper >> 1)
    return min(max(probe, floor), ceiling - 1)
