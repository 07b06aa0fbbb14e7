"""Finds a loss of speed that is too slow for any one run to show it."""

import itertools
import math
import statistics
from dataclasses import dataclass

MOST_POINTS = 100
FEWEST_RUNS = 7
# The standard deviations by which Kendall's tau must lie below what chance gives.
CERTAINTY = 3


@dataclass
class Decline:
    first: int  # the run at which it begins; it lasts to the last one
    loss: float  # as a share of the speed that it began with
    tau: float


def scatter(values: list[float]) -> float:
    middle = statistics.median(values)
    return sum(abs(value - middle) for value in values)


def decline_from(first: int, logs: list[float]) -> Decline | None:
    """The line of Theil and Sen through these runs, if it falls, and fits better than one step."""
    size = -(-(len(logs) - first) // MOST_POINTS)
    groups = [range(n, min(n + size, len(logs))) for n in range(first, len(logs), size)]
    points = [(statistics.fmean(g), statistics.median(logs[n] for n in g)) for g in groups]
    slopes = [(y - b) / (x - a) for (a, b), (x, y) in itertools.combinations(points, 2)]
    slope, count = statistics.median(slopes), len(points)
    tau = statistics.fmean((each > 0) - (each < 0) for each in slopes)
    if tau > -CERTAINTY * math.sqrt(2 * (2 * count + 5) / (9 * count * (count - 1))):
        return None
    values = [y for _, y in points]
    as_step = min(scatter(values[:n]) + scatter(values[n:]) for n in range(1, count))
    if as_step <= scatter([y - slope * x for x, y in points]):
        return None
    return Decline(first, 1 - math.exp(slope * (len(logs) - 1 - first)), tau)


def decline_of(logs: list[float], least: float) -> Decline | None:
    """`logs` are the logarithms of the rates. Of the stretches that end with the last run and lose
    more than `least`, it gives the longest that is about as steady as any."""
    lengths = itertools.accumulate(
        itertools.repeat(0.8), lambda n, f: int(n * f), initial=len(logs)
    )
    long_enough = itertools.takewhile(lambda length: length >= FEWEST_RUNS, lengths)
    found = [decline_from(len(logs) - int(length), logs) for length in long_enough]
    steady = [each for each in found if each and each.loss > least]
    best = min((each.tau for each in steady), default=0)
    return next((each for each in steady if each.tau <= best + 0.02), None)
