"""Decides whether B has fallen below a share of A's speed, by more than noise can explain."""

import math
from dataclasses import dataclass

from .compare import FEW_SAMPLES, LEAST_NOISE, Pair

# With more noise than this, a ratio a little above the limit proves nothing either.
BLINDING_NOISE = 0.25
MOST_REPEATS = 100_000


@dataclass
class Doubt:
    pair: Pair
    repeats: int | None  # of each run that would settle it, if any number would


def repeats_to_settle(pair: Pair, limit: float, repeats: int) -> int | None:
    """Noise falls with the root of the repeats."""
    if pair.scatter is None:
        return max(FEW_SAMPLES, 2 * repeats)
    gap = math.log(limit) - pair.change
    if pair.ratio >= limit:
        gap = max(-gap, BLINDING_NOISE)
    elif gap <= LEAST_NOISE:
        # Either it stays this near the limit, or it turns out to be no loss at all.
        gap = max(-pair.change, 0)
        if gap <= LEAST_NOISE or pair.scatter <= gap:
            return None
    needed = math.floor(max(repeats, FEW_SAMPLES) * (pair.scatter / gap) ** 2) + 1
    return needed if needed <= MOST_REPEATS else None


def judge(pairs: list[Pair], limit: float, repeats: int) -> tuple[list[Pair], list[Doubt]]:
    """The figures that are surely below the limit, and those of which it cannot be told."""
    lost, doubts = [], []
    for pair in (pair for pair in pairs if pair.a.in_score):
        margin = pair.change - math.log(limit)
        noise = max(pair.scatter or 0, LEAST_NOISE)
        if pair.scatter is not None and margin < -noise:
            lost.append(pair)
        elif pair.ratio < limit or (noise > BLINDING_NOISE and margin < noise):
            doubts.append(Doubt(pair, repeats_to_settle(pair, limit, repeats)))
    return lost, doubts


def doubt_text(doubts: list[Doubt], limit: float) -> str:
    def noise(pair: Pair) -> str:
        return "unknown" if pair.scatter is None else f"{max(pair.scatter, LEAST_NOISE):.0%}"

    listed = ", ".join(f"{d.pair.name} ({d.pair.ratio:.3g}, noise {noise(d.pair)})" for d in doubts)
    counts = [doubt.repeats for doubt in doubts if doubt.repeats]
    advice = (
        f"about {max(counts)} repeats of each run would settle it"
        if counts
        else "no number of repeats would settle a ratio so near the limit"
    )
    return f"the noise is too large to tell whether B / A is below {limit:g} for {listed}; {advice}"
