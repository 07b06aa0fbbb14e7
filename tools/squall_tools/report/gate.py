"""Decides whether B has fallen below a share of A's speed, by more than noise can explain."""

import math
from dataclasses import dataclass

from ..files.runs import Run
from .compare import DRIFT, DRIFT_SECONDS, FEW_SAMPLES, LEAST_NOISE, Pair, pairs_of

# With more scatter than this, a ratio a little above the limit proves nothing either.
BLINDING_SCATTER = 0.25


@dataclass
class Doubt:
    pair: Pair
    repeats: int | None  # of each run that would settle it, if any number would


def repeats_to_settle(pair: Pair, limit: float, runs: list[Run]) -> int | None:
    """Both kinds of noise fall with the root of the repeats."""
    repeats = max(FEW_SAMPLES, *(run.repeats for run in runs))
    gap = abs(pair.change - math.log(limit))
    if pair.ratio >= limit:
        gap = max(gap, BLINDING_SCATTER)
    if gap <= LEAST_NOISE:
        return None
    needed = repeats * ((pair.scatter or 0) / gap) ** 2
    if pair.ratio < limit and pair.drift >= gap:
        seconds = max(min(float(run.metrics.get("seconds", 0)) for run in runs), 1e-6)
        needed = max(needed, DRIFT_SECONDS * (DRIFT / gap) ** 2 / seconds)
    return max(math.floor(needed) + 1, repeats)


def judge(a: Run, b: Run, limit: float) -> tuple[list[Pair], list[Doubt]]:
    """The figures that are surely below the limit, and those of which it cannot be told."""
    lost, doubts = [], []
    for pair in (pair for pair in pairs_of(a, b) if pair.a.in_score):
        margin, scatter = pair.change - math.log(limit), pair.scatter or 0
        if pair.scatter is not None and margin < -pair.noise:
            lost.append(pair)
        elif pair.ratio < limit or scatter > max(BLINDING_SCATTER, margin):
            doubts.append(Doubt(pair, repeats_to_settle(pair, limit, [a, b])))
    return lost, doubts


def doubt_text(doubts: list[Doubt], limit: float) -> str:
    def noise(pair: Pair) -> str:
        return "unknown" if pair.scatter is None else f"{pair.noise:.0%}"

    listed = ", ".join(f"{d.pair.name} ({d.pair.ratio:.3g}, noise {noise(d.pair)})" for d in doubts)
    counts = [doubt.repeats for doubt in doubts if doubt.repeats]
    advice = (
        f"about {max(counts)} repeats of each run would settle it"
        if counts
        else "no number of repeats would settle a ratio so near the limit"
    )
    return f"the noise is too large to tell whether B / A is below {limit:g} for {listed}; {advice}"
