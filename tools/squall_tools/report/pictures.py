"""The pictures of explain and trend. Only this module needs matplotlib."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from ..files import replacing
from ..files.causes import CAUSES
from . import InputError
from .explain import Account
from .trend import Series

MOST_PANELS = 60
matplotlib.rcParams["text.parse_math"] = False  # A dollar in a file's name is only a dollar.


def save(figure: Figure, path: Path) -> None:
    with replacing(path) as partial:
        figure.savefig(partial, dpi=110)


def draw_shares(axes: Any, bars: dict[str, dict[str, float]]) -> None:
    left = [0.0] * len(bars)
    for cause in {cause: None for shares in bars.values() for cause in shares}:
        widths = [shares.get(cause, 0) for shares in bars.values()]
        axes.barh(list(bars), widths, left=left, label=cause)
        left = [a + b for a, b in zip(left, widths, strict=True)]
    axes.set(title="Where the time went", xlim=(0, 1))
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.07), ncols=len(CAUSES), fontsize=8)


def draw_roofline(axes: Any, points: dict[str, tuple[float, float, float, float]]) -> None:
    """Each point has its bytes and its operations a second, and their limits."""
    least = min(0.05, *(flops / moved / 1.5 for moved, flops, _, _ in points.values()))
    for name, (moved, flops, bandwidth, peak) in points.items():
        corners = [min(least, peak / bandwidth), peak / bandwidth, max(50, 2 * peak / bandwidth)]
        (roof,) = axes.plot(corners, [corners[0] * bandwidth, peak, peak], linewidth=0.8)
        axes.plot(flops / moved, flops, "o", color=roof.get_color(), label=name)
    axes.set(xscale="log", yscale="log", xlabel="operations a byte", ylabel="GFLOP/s")
    axes.set_title("Each kernel under its own roof")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
    axes.grid(alpha=0.3)
    axes.legend(fontsize=8)


def explanation(accounts: list[Account], path: Path) -> None:
    bars, points = {}, {}
    for letter, account in zip(("A: ", "B: ") if accounts[1:] else ("",), accounts, strict=True):
        if not account.parts and (whole := sum(account.phases.values())):
            bars[letter + account.run.app] = {k: v / whole for k, v in account.phases.items()}
        for part in account.parts:
            bars[f"{letter}{part.name}\n({part.main_cause()})"] = part.shares
            moved, flops, peak = (
                part.number(f"{name}_per_second") / 1e9 for name in ("bytes", "flops", "peak_flops")
            )
            if moved and flops and peak and part.bandwidth:
                points[letter + part.name] = (moved, flops, part.bandwidth / 1e9, peak)
    if not bars:
        raise InputError("there is nothing to draw, since no timer has run")
    figure = Figure(figsize=(12 if points else 7, 5), layout="constrained")
    panels = figure.subplots(1, 2 if points else 1, squeeze=False)[0]
    draw_shares(panels[0], bars)
    if points:
        draw_roofline(panels[1], points)
    save(figure, path)


def trends(all_series: list[Series], path: Path) -> None:
    courses = [(series, course) for series in all_series for course in series.courses]
    if not courses:
        raise InputError("there is nothing to draw, since no run has a valid speed")
    if len(courses) > MOST_PANELS:
        raise InputError(f"{len(courses)} figures are more than the {MOST_PANELS} of one picture")
    figure = Figure(figsize=(9, 0.5 + 2 * len(courses)), layout="constrained")
    panels = figure.subplots(len(courses), squeeze=False)[:, 0]
    for axes, (series, course) in zip(panels, courses, strict=True):
        dates = [each.date for each in course.runs]
        axes.plot(dates, course.rates(), "o-", markersize=3, linewidth=0.5)
        edges = [dates[start] for start in course.starts] + dates[-1:]
        axes.hlines(course.levels(), edges[:-1], edges[1:], color="grey")
        for edge in edges[1:-1]:
            axes.axvline(edge, color="tab:red", linestyle=":")
        for each in series.wrong:
            axes.plot(each.date, 0, "x", color="tab:red", clip_on=False)
        axes.set_title(f"{course.name}: {series.title}", fontsize=9, loc="right")
        axes.set(ylabel=course.runs[0].run.figures[course.name].unit)
        axes.set_ylim(0, 1.1 * max(course.rates()))
        axes.xaxis.set_major_locator(locator := AutoDateLocator())
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    save(figure, path)
