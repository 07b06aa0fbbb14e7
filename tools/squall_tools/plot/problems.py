"""Reads the runs of a chart, and names their problems so that unlike ones have unlike names."""

import sys
from pathlib import Path

from ..files.runs import Run, read_run
from . import InputError

# What follows from the sizes of a problem, and so changes along a weak series too.
DERIVED = {"time", "steps", "nz", "rows", "cols", "nnz"}


def read_runs(paths: list[Path]) -> list[Run]:
    runs = []
    for path in paths:
        run = read_run(path)
        if run.verdict in ("pass", "slow") and run.rate > 0:
            runs.append(run)
        else:
            print(f"squall-plot: {path} is left out: it is no timed, correct run", file=sys.stderr)
    if not runs:
        raise InputError("none of the reports can be used")
    return runs


def settings_of(run: Run) -> dict[str, object]:
    """A run that its wall time has stopped is of the same problem as one that has finished."""
    return {key: value for key, value in run.problem.items() if key != "finished"}


def short_name(run: Run) -> str:
    """The program, the first of its settings that is a word, and its sizes."""
    settings = settings_of(run)
    words = [value for key, value in settings.items() if isinstance(value, str)][:1]
    sizes = [str(settings[key]) for key in run.sizes if settings.get(key) not in (None, *words)]
    return " ".join([run.app, *words, "x".join(sizes)]).strip()


def name_among(run: Run, runs: list[Run]) -> str:
    """Its short name, and the settings in which the runs of that name differ."""
    alike = [settings_of(other) for other in runs if short_name(other) == short_name(run)]
    own = settings_of(run)
    differing = [key for key in own if any(other.get(key) != own[key] for other in alike)]
    return " ".join([short_name(run), *(f"{key}={own[key]}" for key in differing)])


def family_of(run: Run) -> str:
    """All of its problem but the size. In a size such as cube:64, the word is not part of that."""
    return str(
        sorted(
            (key, str(value).rpartition(":")[0] if key in run.sizes else str(value))
            for key, value in settings_of(run).items()
            if key not in DERIVED
        )
    )
