"""The roofline and the scaling plots."""

from pathlib import Path

from matplotlib.figure import Figure

from ..files.runs import Run
from . import InputError
from .scaling_series import all_series


def intensity(run: Run) -> float:
    return float(run.metrics["flops_per_second"] / run.metrics["bytes_per_second"])


def roofline(runs: list[Run], output: Path) -> None:
    """Each run's arithmetic rate against its intensity, under its platform's measured limits."""
    needed = ["copy_bytes_per_second", "bytes_per_second", "flops_per_second"]
    runs = [run for run in runs if all(map(run.metrics.get, needed))]
    if not runs:
        raise InputError("a roofline needs runs that count their bytes and their operations")
    figure = Figure(figsize=(9, 6), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", title="Roofline")
    axes.set(xlabel="operations a byte", ylabel="GFLOP/s")
    least = min(0.05, *(intensity(run) / 1.5 for run in runs))
    for platform in sorted({run.platform for run in runs}):
        own = [run for run in runs if run.platform == platform]
        bandwidth = max(run.metrics["copy_bytes_per_second"] for run in own) / 1e9
        peak = max(run.metrics["peak_flops_per_second"] for run in own) / 1e9
        corners = [least, peak / bandwidth, max(50, 2 * peak / bandwidth)]
        (roof,) = axes.plot(corners, [least * bandwidth, peak, peak], label=platform)
        for run in own:
            point = (intensity(run), run.metrics["flops_per_second"] / 1e9)
            axes.plot(*point, "o", color=roof.get_color())
            axes.annotate(
                f"{run.app} {run.kernels}",
                point,
                xytext=(3, -12),
                textcoords="offset points",
                fontsize=8,
                color=roof.get_color(),
            )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(output, dpi=110)


def scaling(runs: list[Run], output: Path) -> None:
    """Speed-up and efficiency. Both come from rates, so a series may be strong or weak."""
    figure = Figure(figsize=(10, 4.8), layout="constrained")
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
    # The legend goes below the plots, in an empty row of its own.
    figure.supxlabel("\n" * len(left.get_legend_handles_labels()[1]), fontsize=9)
    figure.legend(loc="lower center", fontsize=8, frameon=False)
    figure.savefig(output, dpi=110)
