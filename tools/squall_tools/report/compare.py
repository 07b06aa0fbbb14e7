"""Two runs of one problem, side by side."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from ..files.runs import Figure, Run
from . import InputError

# Repeats within a run share its memory's placement and its clock speeds, so they understate a
# little how much two runs differ.
LEAST_NOISE = 0.02
# With up to this many samples, a run's median is taken to be as uncertain as one sample.
FEW_SAMPLES = 5
# Other guests of a virtual machine can nearly halve the speed of its cores, for seconds at a time.
# A run that is shorter than that has no sample which shows it.
DRIFT, DRIFT_SECONDS = 0.55, 4


def uncertainty(run: Run, name: str) -> float | None:
    """That of a rate, as a share of it. The batches of a single run are no independent samples."""
    figure = run.figures[name]
    if figure.spread is None:
        return None
    samples = min(run.repeats, run.metrics.get("samples", 1)) if figure.in_score else 1
    return figure.spread * math.sqrt(FEW_SAMPLES / max(samples, FEW_SAMPLES))


def drift_of(run: Run) -> float:
    """The noise that a run's own samples cannot show."""
    seconds = run.repeats * float(run.metrics.get("seconds", 0))
    return DRIFT * math.sqrt(DRIFT_SECONDS / max(seconds, DRIFT_SECONDS)) * run.on_virtual_cores


def has_had_fewer_cores(run: Run, other: Run) -> bool:
    return run.threads < other.threads or 0 < run.busy_cores < 0.8 * other.busy_cores


@dataclass
class Pair:
    name: str
    a: Figure
    b: Figure
    scatter: float | None  # twice the uncertainty of the ratio, by the runs' own samples
    drift: float = 0

    @property
    def noise(self) -> float:
        return max(self.scatter or 0, self.drift, LEAST_NOISE)

    @property
    def ratio(self) -> float:
        return self.b.rate / self.a.rate

    @property
    def change(self) -> float:
        return math.log(self.b.rate) - math.log(self.a.rate)

    def judgement(self) -> str:
        if self.scatter is None:
            return "the noise is unknown"
        if abs(self.change) <= self.noise:
            return f"within the noise of {self.noise:.0%}"
        return "B is faster" if self.ratio > 1 else "B is slower"


def pair_of(a: Run, b: Run, name: str) -> Pair:
    x, y = uncertainty(a, name), uncertainty(b, name)
    drift = max(drift_of(a), drift_of(b))
    # A loss then has a known cause, and noise in A could only have hidden some of it.
    if has_had_fewer_cores(b, a):
        x, drift = x and 0, 0
    scatter = None if x is None or y is None else 2 * math.hypot(x, y)
    return Pair(name, a.figures[name], b.figures[name], scatter, drift)


def are_of_two_versions(a: Run, b: Run) -> bool:
    return a.app == "suite" and a.problem.get("version") != b.problem.get("version")


def differences(a: Mapping[str, object], b: Mapping[str, object]) -> list[tuple[str, str, str]]:
    keys = [key for key in {**a, **b} if a.get(key) != b.get(key)]
    return [(key, str(a.get(key, "not given")), str(b.get(key, "not given"))) for key in keys]


def pairs_of(a: Run, b: Run) -> list[Pair]:
    if a.app != b.app:
        raise InputError(f"the runs are unlike: A is of squall-{a.app}, and B of squall-{b.app}")
    problems = [a.problem, b.problem]
    names = [name for name in a.figures if name in b.figures]
    if are_of_two_versions(a, b):  # They share some problems, but not their score.
        names = [name for name in names if name != "score"]
        problems = [
            {key: each.get(key, "weak") for key in ["size", "scaling", *names]} for each in problems
        ]
    unlike = [f"{key} is {x} in A and {y} in B" for key, x, y in differences(*problems)]
    if unlike:
        raise InputError(f"the problems are unlike: {'; '.join(unlike)}")
    pairs = [pair_of(a, b, name) for name in names]
    if not pairs:
        raise InputError("the runs have no rate in common")
    return pairs


def rate_text(figure: Figure) -> str:
    return f"{figure.rate:.4g}" + ("" if figure.spread is None else f" +-{figure.spread:.1%}")


def aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(len(row[n]) for row in rows) for n in range(len(rows[0]))]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def digests_text(a: Run, b: Run) -> str:
    if a.digest == b.digest:
        return f"Both have the digest {a.digest}."
    return f"The digests differ, so the results do too: {a.digest} in A, and {b.digest} in B."


def text(names: list[str], a: Run, b: Run) -> str:
    lines = []
    for letter, name, run in (("A", names[0], a), ("B", names[1], b)):
        where = f"{run.hardware['ranks']} x {run.hardware['device']}"
        lines.append(f"{letter}: {name}, on {where}" + (f", at {run.date}" if run.date else ""))
    lines += ["", digests_text(a, b)]
    rows = [
        [p.name, p.a.unit, rate_text(p.a), rate_text(p.b), f"{p.ratio:#.3g}", p.judgement()]
        for p in pairs_of(a, b)
    ]
    lines += ["", *aligned([["", "unit", "A", "B", "B / A", ""], *rows])]
    if are_of_two_versions(a, b):
        lines += ["", "The scores cannot be compared, since they are of two versions of the suite."]
    hardware = differences(a.hardware | a.placement, b.hardware | b.placement)
    for what, unlike in (("hardware", hardware), ("software", differences(a.software, b.software))):
        lines += ["", f"The {what} differs in:" if unlike else f"The {what} is the same."]
        width = max([9, *(len(key) for key, _, _ in unlike)])
        for key, in_a, in_b in unlike:
            lines += [f"  {key:<{width}} A: {in_a:.1000}", f"  {'':<{width}} B: {in_b:.1000}"]
    for letter, run, other in (("A", a, b), ("B", b, a)):
        if own := [flag for flag in run.flags if flag not in other.flags]:
            lines += ["", f"Only the command of {letter} has: {' '.join(own)}"]
    return "\n".join(lines)
