"""Reads JSON reports into what the charts and tables need."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import InputError

# The figure of merit of each mini-app. More is better.
RATES = {
    "weather": "cell_steps_per_second",
    "squaresum": "terms_per_second",
    "spmv": "flops_per_second",
    "suite": "score",
    "project": "cell_steps_per_second",
}
ONLY_VARIANT = {"suite": "tuned", "project": "solver"}
# The settings that a weak series changes, and the one that makes a series of its own.
GROWN = {"nx", "nz", "time", "steps", "n", "generate", "kernels"}


@dataclass(frozen=True)
class Run:
    app: str
    problem: str
    kernels: str
    device: str
    ranks: int
    rate: float
    metrics: dict[str, Any]
    family: str = ""  # all of its problem but the size
    work_a_rank: float = 0

    @property
    def platform(self) -> str:
        return self.device if self.ranks == 1 else f"{self.ranks} x {self.device}"


def describe(app: str, problem: dict[str, Any]) -> str:
    if app == "weather":
        size = f"{problem['nx']}x{problem['nz']}"
        return f"weather {problem['case']} {size} {problem.get('precision', 'double')}"
    if app == "squaresum":
        return f"squaresum {problem.get('variable', problem['data'])} {problem['n']}"
    if app == "suite":
        return f"suite {problem['size']}"
    if app == "project":
        return f"project {problem['nx']}x{problem['nz']}"
    return (
        f"{problem.get('solve', 'spmv')} {problem.get('generate') or Path(problem['matrix']).name}"
    )


def family_of(problem: dict[str, Any]) -> str:
    kept = {key: value for key, value in problem.items() if key not in GROWN}
    if "matrix" in kept:
        kept["matrix"] = Path(kept["matrix"]).name
    return f"{problem.get('generate', '').split(':')[0]} {sorted(kept.items())}"


def work_a_rank(report: dict[str, Any]) -> float:
    """Cell steps, terms or entries. The suite gives each rank the same work."""
    app, problem, metrics = report["app"], report["problem"], report["metrics"]
    if app == "suite":
        return 1
    if app in ("weather", "project"):
        work = problem["nx"] * problem["nz"] * (metrics["steps"] - metrics.get("first_step", 0))
    else:
        work = problem["n"] if app == "squaresum" else metrics["nnz"]
    return float(work / report["machine"]["ranks"])


def read_run(path: Path) -> Run | None:
    report = json.loads(path.read_text(encoding="utf-8-sig"))
    app, machine = report["app"], report["machine"]
    if app not in RATES or report["verdict"] == "wrong" or not report["metrics"][RATES[app]] > 0:
        print(f"squall-plot: {path} is left out: it is no timed, correct run", file=sys.stderr)
        return None
    first = machine["devices"][0]
    threads = "" if first["bus_id"] else f", {machine['threads']} threads"
    return Run(
        app=app,
        problem=describe(app, report["problem"]),
        kernels=ONLY_VARIANT.get(app) or report["problem"]["kernels"],
        device=f"{first['model']} ({machine['backend']}{threads})",
        ranks=machine["ranks"],
        rate=report["metrics"][RATES[app]],
        metrics=report["metrics"],
        family=family_of(report["problem"]),
        work_a_rank=work_a_rank(report),
    )


def read_runs(paths: list[Path]) -> list[Run]:
    runs = []
    for path in paths:
        try:
            runs.append(read_run(path))
        except (ValueError, LookupError, TypeError, AttributeError, ZeroDivisionError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{path} is not a Squall report: {cause}") from error
    if not any(runs):
        raise InputError("none of the reports can be used")
    return [run for run in runs if run]
