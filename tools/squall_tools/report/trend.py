"""Follows each figure through a series of runs, and finds the dates at which it changed."""

import json
import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from ..files.runs import Run
from . import TOO_SLOW, WRONG
from .compare import aligned, differences, uncertainty
from .decline import Decline, decline_of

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

    @property
    def is_timed(self) -> bool:
        return self.run.verdict in ("pass", "slow")


@dataclass
class Course:
    """One figure in a series."""

    name: str
    runs: list[Dated]
    starts: list[int]  # the first run at each level
    decline: Decline | None

    def rates(self) -> list[float]:
        return [each.run.figures[self.name].rate for each in self.runs]

    def levels(self) -> list[float]:
        rates = self.rates()
        return [statistics.median(rates[a:b]) for a, b in pairwise([*self.starts, len(rates)])]

    def loss(self) -> float:
        """The share of its best level that it has now lost, by steps or slowly."""
        levels = self.levels()
        return max(1 - levels[-1] / max(levels), self.decline.loss if self.decline else 0)


class Series:
    """Runs of one problem on as many devices of one kind, in the order of their dates."""

    def __init__(self, runs: list[Dated]) -> None:
        self.all = runs
        self.app, self.title = runs[0].run.app, title_of(runs[0].run)
        self.wrong = [each for each in runs if each.run.verdict == "wrong"]
        self.courses = courses_of([each for each in runs if each.is_timed])


def series_of(runs: list[Dated]) -> list[Series]:
    alike = defaultdict(list)
    for each in sorted(runs, key=lambda each: each.date):
        run = each.run
        # A run that has failed belongs with those that came to their end.
        ended = {"finished": True} if "finished" in run.problem and not each.is_timed else {}
        problem = json.dumps(run.problem | ended, sort_keys=True)
        alike[run.app, problem, run.hardware["device"], run.ranks].append(each)
    found = list(map(Series, alike.values()))
    titles = Counter[str]()
    for series in found:
        titles[series.title] += 1
        series.title += f" (problem {titles[series.title]})" * (titles[series.title] > 1)
    return found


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
        least = least_change(logs, known)
        courses.append(Course(name, runs, starts_of(logs, least), decline_of(logs, least)))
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
    if decline := course.decline:
        first, count = course.runs[decline.first], len(course.runs) - decline.first
        lines.append(
            f"{course.name} has declined slowly by {decline.loss:.0%} over {count} runs, since "
            f"{first.when} ({first.name})."
        )
    return lines


def title_of(run: Run) -> str:
    keys = ["case", "size", "scaling", "level", "generate", "matrix", "solve", *run.sizes]
    settings = [f"{key} {run.problem[key]}" for key in dict.fromkeys(keys) if key in run.problem]
    return ", ".join([f"squall-{run.app}", *settings, f"on {run.ranks} x {run.hardware['device']}"])


def text(series: Series) -> str:
    courses = series.courses
    rows = [["date (UTC)", *(course.name for course in courses), "report"]]
    for each in series.all:
        figures = [
            each.run.figures.get(course.name) if each.is_timed else None for course in courses
        ]
        name = each.name + f" ({each.run.verdict})" * (not each.is_timed)
        rows.append([each.when, *(f"{f.rate:.4g}" if f else "" for f in figures), name])
    news = [line for course in courses for line in change_lines(course)]
    for each in (each for each in series.all if not each.is_timed):
        what = "gave a wrong answer" if each in series.wrong else "did not finish"
        news.append(f"The run of {each.when} ({each.name}) {what}.")
    calm = "No figure has moved beyond its noise." if series.all[1:] else "One run shows no trend."
    return "\n".join([series.title, *aligned(rows), "", *(news or [calm])])


def bad_news(all_series: list[Series]) -> tuple[int, str]:
    """The exit code for the worst of it, with its cause."""
    for each in (each for series in all_series for each in series.wrong):
        return WRONG, f"{each.name} has a wrong answer"
    courses = [course for series in all_series for course in series.courses]
    if (worst := max(courses, key=Course.loss, default=None)) and worst.loss() > LEAST_CHANGE:
        return TOO_SLOW, f"{worst.name} has lost {worst.loss():.0%}"
    for last in (series.all[-1] for series in all_series if not series.all[-1].is_timed):
        return 1, f"the latest run, {last.name}, did not finish"
    return 0, ""
