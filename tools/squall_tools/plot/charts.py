"""The roofline and the scaling plots."""

import itertools

from matplotlib.figure import Figure

from ..files.runs import Run
from . import InputError
from .labels import legend_below
from .problems import name_among
from .scaling_series import all_series


def intensity(run: Run) -> float:
    return float(run.metrics["flops_per_second"] / run.metrics["bytes_per_second"])


def roofline(runs: list[Run]) -> Figure:
    """Each run's arithmetic rate against its intensity, under its platform's measured limits."""
    needed = ["copy_bytes_per_second", "bytes_per_second", "flops_per_second"]
    runs = [run for run in runs if all(map(run.metrics.get, needed))]
    if not runs:
        raise InputError("a roofline needs runs that count their bytes and their operations")
    figure = Figure(figsize=(7.2, 4.6 + 0.2 * len(runs)), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log")
    axes.set(xlabel="arithmetic intensity (FLOP per byte)", ylabel="speed (GFLOP/s)")
    least = min(0.05, *(intensity(run) / 1.5 for run in runs))
    markers = itertools.cycle("os^Dv<>PX*")
    for platform in sorted({run.platform for run in runs}):
        own = [run for run in runs if run.platform == platform]
        bandwidth = max(run.metrics["copy_bytes_per_second"] for run in own) / 1e9
        peak = max(run.metrics["peak_flops_per_second"] for run in own) / 1e9
        corners = [least, peak / bandwidth, max(50, 2 * peak / bandwidth)]
        (roof,) = axes.plot(corners, [least * bandwidth, peak, peak], label=platform)
        for run in own:
            point = (intensity(run), run.metrics["flops_per_second"] / 1e9)
            name = f"{name_among(run, own)}, {run.kernels}"
            axes.plot(*point, next(markers), color=roof.get_color(), fillstyle="none", label=name)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    legend_below(axes, axes.get_legend_handles_labels()[0])
    return figure


def scaling(runs: list[Run]) -> Figure:
    """Speed-up and efficiency. Both come from rates, so a series may be strong or weak."""
    figure = Figure(figsize=(8.5, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    for name, series in all_series(runs):
        ranks = [run.ranks for run in series]
        gains = [run.rate / series[0].rate for run in series]
        left.plot(ranks, gains, "o-", label=name)
        left.plot(ranks, [n / ranks[0] for n in ranks], ":", color="grey")
        right.plot(ranks, [g * ranks[0] / n for g, n in zip(gains, ranks, strict=True)], "o-")
    right.axhline(1, linestyle=":", color="grey")
    left.set_yscale("log", base=2)
    left.set_ylabel("speed-up (dotted: ideal)")
    left.yaxis.set_major_formatter("{x:g}")
    right.set(ylabel="efficiency", ylim=(0, 1.05 * right.get_ylim()[1]))
    right.yaxis.set_major_formatter("{x:.0%}")
    counts = sorted({run.ranks for run in runs})
    for axes in (left, right):
        axes.set_xscale("log", base=2)
        axes.set_xticks(counts, [str(count) for count in counts])
        axes.set_xlabel("ranks")
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    # The legend spans both plots, in an empty row of its own.
    figure.supxlabel("\n" * len(left.get_legend_handles_labels()[1]), fontsize=9)
    figure.legend(loc="lower center", fontsize=8, frameon=False)
    return figure
