"""Confidence intervals."""

import math

Z_95 = 1.959964


def wilson_interval(hits: float, total: float, z: float = Z_95) -> tuple[float, float]:
    """The shares that lie within `z` of their own standard errors from the one seen."""
    if not total:
        return 0.0, 1.0
    misses, weight = total - hits, total + z**2
    centre = (hits + z**2 / 2) / weight
    margin = z * math.sqrt(hits * misses / total + z**2 / 4) / weight
    return centre - margin if hits else 0.0, centre + margin if misses else 1.0
