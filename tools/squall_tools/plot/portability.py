"""Application efficiency, and the performance-portability metric of Pennycook et al. (2016)."""

from pathlib import Path
from statistics import harmonic_mean

from ..files import spreadsheet
from ..files.runs import Run
from .problems import name_among


def table(runs: list[Run]) -> str:
    """A Markdown table for each problem. A variant that lacks a platform has the metric zero."""
    lines = []
    names = [name_among(run, runs) for run in runs]
    for problem in sorted(set(names)):
        own = [run for run, name in zip(runs, names, strict=True) if name == problem]
        platforms = sorted({run.platform for run in own})
        best = {p: max(run.rate for run in own if run.platform == p) for p in platforms}
        lines += [f"| {problem} | {' | '.join(platforms)} | portability |"]
        lines += ["|---" * (len(platforms) + 2) + "|"]
        for kernels in sorted({run.kernels for run in own}):
            shares = [
                max((r.rate for r in own if (r.kernels, r.platform) == (kernels, p)), default=0)
                / best[p]
                for p in platforms
            ]
            cells = [f"{share:.1%}" if share else "-" for share in shares]
            lines += [f"| {kernels} | {' | '.join(cells)} | {harmonic_mean(shares):.1%} |"]
        lines += [""]
    return "\n".join(lines)


def write_csv(runs: list[Run], path: Path) -> None:
    """The columns that the P3 analysis library reads. The figure of merit is a rate."""
    rows = [[name_among(run, runs), run.platform, run.kernels, run.rate] for run in runs]
    with path.open("w", newline="", encoding="utf-8") as file:
        spreadsheet.write_rows(file, [["problem", "platform", "application", "fom"], *rows])
