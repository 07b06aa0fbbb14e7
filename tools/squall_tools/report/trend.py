"""Follows each figure through a series of runs, and finds the dates at which it changed."""

import json
import math
import statistics
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from ..files.runs import Run
from .compare import aligned, differences, uncertainty

LEAST_CHANGE = 0.03
RECENT_RUNS = 10  # whose median is the level that the next is held to
CONFIRMING_RUNS = 2


@dataclass
class Dated:
    name: str
    date: datetime
    run: Run

    @property
    def when(self) -> str:
        return self.date.strftime("%Y-%m-%d %H:%M:%S")


@dataclass
class Course:
    """One figure in a series."""

    name: str
    runs: list[Dated]
    starts: list[int]  # the first run at each level

    def rates(self) -> list[float]:
        return [each.run.figures[self.name].rate for each in self.runs]

    def levels(self) -> list[float]:
        rates = self.rates()
        return [statistics.median(rates[a:b]) for a, b in pairwise([*self.starts, len(rates)])]


def series_of(runs: list[Dated]) -> list[list[Dated]]:
    """Runs of one problem on as many devices of one kind, in the order of their dates."""
    series = defaultdict(list)
    for each in sorted(runs, key=lambda each: each.date):
        run = each.run
        problem = json.dumps(run.problem, sort_keys=True)
        series[run.app, problem, run.hardware["device"], run.ranks].append(each)
    return list(series.values())


def least_change(logs: list[float], uncertainties: list[float]) -> float:
    """A few changes of level do not move the median step from one run to the next."""
    steps = [abs(b - a) for a, b in pairwise(logs)]
    between = 1.05 * statistics.median_low(steps) if len(steps) >= 4 else 0
    within = statistics.median(uncertainties) if uncertainties else 0
    return max(3.5 * between, 2 * math.sqrt(2) * within, LEAST_CHANGE)


def starts_of(logs: list[float], least: float) -> list[int]:
    """A run begins a new level if it and the next lie beyond the old one, on the same side."""
    starts = [0]
    for n in range(1, len(logs)):
        level = statistics.median(logs[max(starts[-1], n - RECENT_RUNS) : n])
        apart = [log - level for log in logs[n : n + CONFIRMING_RUNS]]
        if min(apart) > least or max(apart) < -least:
            starts.append(n)
    return starts


def courses_of(series: list[Dated]) -> list[Course]:
    courses = []
    for name in {name: None for each in series for name in each.run.figures}:
        runs = [each for each in series if name in each.run.figures]
        logs = [math.log(each.run.figures[name].rate) for each in runs]
        known = [u for each in runs if (u := uncertainty(each.run, name)) is not None]
        courses.append(Course(name, runs, starts_of(logs, least_change(logs, known))))
    return courses


def change_lines(course: Course) -> list[str]:
    lines = []
    for start, (old, new) in zip(course.starts[1:], pairwise(course.levels()), strict=True):
        before, after = course.runs[start - 1], course.runs[start]
        alone = " Only one run shows it so far." * (start == len(course.runs) - 1)
        lines.append(
            f"{course.name} {'rose' if new > old else 'fell'} by {abs(new / old - 1):.0%} on "
            f"{after.when} ({after.name}), from {old:.4g} to {new:.4g}.{alone}"
        )
        software = differences(before.run.software, after.run.software)
        hardware = differences(before.run.hardware, after.run.hardware)
        lines += [f"  {key} changed then, from {x} to {y}" for key, x, y in software + hardware]
        lines += ["  nothing changed in the software that the reports name"] * (not software)
    return lines


def title_of(series: list[Dated]) -> str:
    run = series[0].run
    keys = ["case", "size", "scaling", "level", "generate", "matrix", "solve", *run.sizes]
    settings = [f"{key} {run.problem[key]}" for key in dict.fromkeys(keys) if key in run.problem]
    return ", ".join([f"squall-{run.app}", *settings, f"on {run.ranks} x {run.hardware['device']}"])


def text(series: list[Dated]) -> str:
    courses = courses_of(series)
    rows = [["date (UTC)", *(course.name for course in courses), "report"]]
    for each in series:
        figures = [each.run.figures.get(course.name) for course in courses]
        rows.append([each.when, *(f"{f.rate:.4g}" if f else "" for f in figures), each.name])
    changes = [line for course in courses for line in change_lines(course)]
    calm = "No figure has moved beyond its noise." if series[1:] else "One run shows no trend."
    return "\n".join([title_of(series), *aligned(rows), "", *(changes or [calm])])
