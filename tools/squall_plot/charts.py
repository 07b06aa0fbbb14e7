"""The roofline and the scaling plots."""

from pathlib import Path

from matplotlib.figure import Figure

from . import InputError
from .reports import Run


def roofline(runs: list[Run], output: Path) -> None:
    """Each run's arithmetic rate against its intensity, under its platform's measured limits."""
    runs = [run for run in runs if run.metrics.get("copy_bytes_per_second")]
    if not runs:
        raise InputError("a roofline needs runs that move memory")
    figure = Figure(figsize=(9, 6), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", title="Roofline")
    axes.set(xlabel="operations a byte", ylabel="GFLOP/s")
    for platform in sorted({run.platform for run in runs}):
        own = [run for run in runs if run.platform == platform]
        bandwidth = max(run.metrics["copy_bytes_per_second"] for run in own) / 1e9
        peak = max(run.metrics["peak_flops_per_second"] for run in own) / 1e9
        corners = [0.05, peak / bandwidth, max(50, 2 * peak / bandwidth)]
        (roof,) = axes.plot(corners, [0.05 * bandwidth, peak, peak], label=platform)
        for run in own:
            flops = run.metrics["flops_per_second"]
            point = (flops / run.metrics["bytes_per_second"], flops / 1e9)
            axes.plot(*point, "o", color=roof.get_color())
            label = f"{run.app} {run.kernels}"
            axes.annotate(label, point, xytext=(5, -3), textcoords="offset points", fontsize=8)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:g}")
    axes.legend()
    figure.savefig(output, dpi=110)


def scaling(runs: list[Run], output: Path) -> None:
    """Speed-up and efficiency. Both come from rates, so a series may be strong or weak."""
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    for key in sorted({(run.app, run.kernels, run.device) for run in runs}):
        series = [run for run in runs if (run.app, run.kernels, run.device) == key]
        series.sort(key=lambda run: run.ranks)
        ranks = [run.ranks for run in series]
        if len(set(ranks)) < len(ranks):
            raise InputError(f"two {key[0]} reports have equal ranks; plot one series at a time")
        kind = "strong" if len({run.problem for run in series}) == 1 else "weak"
        gains = [run.rate / series[0].rate for run in series]
        left.plot(ranks, gains, "o-", label=f"{' '.join(key)}, {kind}")
        left.plot(ranks, [n / ranks[0] for n in ranks], ":", color="grey")
        right.plot(ranks, [g * ranks[0] / n for g, n in zip(gains, ranks, strict=True)], "o-")
    left.set(xlabel="ranks", ylabel="speed-up (dotted: ideal)")
    right.set(xlabel="ranks", ylabel="efficiency", ylim=(0, None))
    left.legend(fontsize=7)
    figure.savefig(output, dpi=110)
