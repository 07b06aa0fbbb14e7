"""Finds the strong and the weak series among runs."""

import sys

from ..files.runs import Run
from . import InputError
from .problems import family_of, name_among, short_name

# squall-job keeps the work of a rank within a tenth, and a matrix has fewer entries at its edges.
WORK_TOLERANCE = 0.15


def problem_key(run: Run) -> tuple[str, str, int]:
    return short_name(run), family_of(run), round(run.work_a_rank * run.ranks)


def fastest(runs: list[Run]) -> list[Run]:
    """The best run on each number of ranks."""
    return list({run.ranks: run for run in sorted(runs, key=lambda r: (r.ranks, r.rate))}.values())


def extends(series: list[Run], run: Run) -> bool:
    first, last = series[0], series[-1]
    return (
        family_of(run) == family_of(first)
        and abs(run.work_a_rank - first.work_a_rank) <= WORK_TOLERANCE * first.work_a_rank
        and run.ranks > last.ranks
        and problem_key(run) != problem_key(last)
    )


def series_of(runs: list[Run]) -> list[tuple[str, list[Run]]]:
    """Parts one variant's runs. Those of a strong series have one problem. Those of a weak series
    have one kind of problem, and the same work for each rank. A run may be in both, or in none."""
    keys = sorted(set(map(problem_key, runs)))
    strong = [fastest([run for run in runs if problem_key(run) == key]) for key in keys]
    if len(strong) == 1:
        return [(f"{short_name(runs[0])}, strong", strong[0])]
    weak: list[list[Run]] = []
    for run in sorted((run for own in strong for run in own), key=lambda run: run.ranks):
        if own := next((own for own in weak if extends(own, run)), None):
            own.append(run)
        else:
            weak.append([run])
    kinds = [("strong", own) for own in strong] + [("weak", own) for own in weak]
    firsts = [own[0] for _, own in kinds if len(own) > 1]
    found = [(f"{name_among(own[0], firsts)}, {kind}", own) for kind, own in kinds if len(own) > 1]
    if found:
        return found
    a, b = strong[0][0], strong[1][0]
    cause = (
        "they have equal ranks"
        if a.ranks == b.ranks
        else "their settings differ in more than the size"
        if family_of(a) != family_of(b)
        else f"the work a rank is {a.work_a_rank:.3g} in one and {b.work_a_rank:.3g} in the other"
    )
    raise InputError(f"{short_name(a)} and {short_name(b)} make no series, since {cause}")


def all_series(runs: list[Run]) -> list[tuple[str, list[Run]]]:
    """The series of every variant on every device. Each run that is in none is named."""
    found = []
    for key in sorted({(run.app, run.kernels, run.device) for run in runs}):
        own = [run for run in runs if (run.app, run.kernels, run.device) == key]
        series = series_of(own)
        drawn = {(problem_key(run), run.ranks) for _, members in series for run in members}
        for run in own:
            if (problem_key(run), run.ranks) not in drawn:
                print(
                    f"squall-plot: {short_name(run)} on {run.platform} is left out: "
                    "no other run has its problem, or its work a rank",
                    file=sys.stderr,
                )
        found += [(f"{name}: {key[1]} on {key[2]}", members) for name, members in series]
    return found
