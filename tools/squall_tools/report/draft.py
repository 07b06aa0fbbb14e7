"""Drafts a contract from runs that are trusted. Every one of them meets every clause."""

import json
import re
from collections import defaultdict
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

from . import InputError
from .contract import SHARED_PARTS, SIZES, Facts
from .quantities import Quantity, Value, of_parts
from .records import Job, RatedRun

# The kernel keeps a little of the memory for itself, and not always the same amount.
MEMORY_MARGIN = 0.02
# Seconds by which a latency changes with the cores on which the ranks happen to run.
LATENCY_SLACK = 1e-6
# The checks that a run may skip without a word from its verdict.
WORTH_REQUIRING = [
    *("ecc", "host_ecc", "gpu_errors", "remapped_rows", "pcie", "throttling"),
    *("matrix_answers", "xid", "nvlink", "power_limit", "infiniband"),
]


def written(value: Value) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", " ")
    return f"{value:.0f}" if value % 1 == 0 else repr(value)


def limit_of(quantity: Quantity, values: list[float], margin: float) -> float:
    """Three digits, rounded to the side that the runs meet."""
    worst = quantity.worst(values) / quantity.scale
    if quantity.rule == "ceiling":
        least = worst + LATENCY_SLACK / quantity.scale if margin else worst
        return float(Context(3, ROUND_CEILING).create_decimal(max(worst / (1 - margin), least)))
    return float(Context(3, ROUND_FLOOR).create_decimal(worst * (1 - margin)))


def agreed(names: list[str], samples: list[Facts]) -> list[str]:
    """A line for each of these facts in which all the samples agree."""
    values = {name: {sample.get(name) for sample in samples} for name in names}
    return [
        f"{name} = {written(samples[0][name])}"
        for name in names
        if len(values[name]) == 1 and None not in values[name]
    ]


def clause_lines(
    part: str, samples: list[Facts], margin: float, crowded: bool = False
) -> list[str]:
    lines = []
    for quantity in of_parts(part):
        names = [f"soak_{quantity.name}", quantity.name]  # A full load is judged on the soak.
        found = (next((sample[n] for n in names if n in sample), None) for sample in samples)
        values = [value for value in found if value is not None]
        if not values:
            continue
        if part == "contents" and quantity.rule == "ceiling":
            lines.append(f"# {quantity.key} = {written(max(map(float, values)))}")
            continue
        why_not = ""
        if len(values) < len(samples):
            why_not = "not every run has measured it"
        elif crowded and (part == "rates" or quantity.rule == "ceiling"):
            why_not = "the cores were shared with other work"
        elif quantity.is_text:
            limit = values[0]
            if len(set(values)) > 1 or not re.search("[A-Za-z0-9]", str(limit)):
                why_not = "the nodes differ"
        elif part == "contents" and not quantity.name.endswith("memory_bytes"):
            limit = min(map(float, values)) / quantity.scale
        else:
            own_margin = MEMORY_MARGIN if part == "contents" else margin
            limit = limit_of(quantity, [float(value) for value in values], own_margin)
        if why_not or not limit:
            lines.append(f"# {quantity.key} is left out: {why_not or 'it is 0'}")
        else:
            is_optional = part == "suite" and quantity.name != "score"
            line = f"{'# ' * is_optional}{quantity.key} = {written(limit)}"
            lines.append(f"{line:<44} # {quantity.words}")
    return lines


def kinds_of(samples: list[Facts]) -> list[list[Facts]]:
    """Nodes of equal parts. More memory makes a kind only if no node could be taken for both."""
    by_parts: dict[tuple[Value, ...], list[list[Facts]]] = defaultdict(list)
    for sample in sorted(samples, key=lambda sample: sample.get("memory_bytes", 0)):
        kinds = by_parts[
            tuple(sample.get(name, "") for name in ("gpu", "gpus", "processor", "cores"))
        ]
        memory = float(sample.get("memory_bytes", 0))
        least, most = (float(kinds[-1][n].get("memory_bytes", 0)) if kinds else 0 for n in (0, -1))
        if not kinds or 0.9 * memory * least > most**2:
            kinds.append([])
        kinds[-1].append(sample)
    return [kind for kinds in by_parts.values() for kind in kinds]


def table(name: str, conditions: list[str], clauses: list[str]) -> list[str]:
    return ["", f"[{name}]", *conditions, *clauses] if clauses else []


def acceptance_lines(jobs: list[Job], margin: float) -> list[str]:
    samples: list[Facts] = [job.facts_of(outcome) for job in jobs for outcome in job.outcomes]
    crowded = any(job.crowded for job in jobs)
    lines = agreed(["level"], samples)
    if not lines:
        raise InputError("the runs are of different levels, whose rates cannot be compared")
    lines += ["nodes_percent = 100", *clause_lines("soak", samples, 0)]
    if required := [
        c for c in WORTH_REQUIRING if all(job.checks.get(c) == "passed" for job in jobs)
    ]:
        lines.append(f"require = {json.dumps(required)}")
    kinds = kinds_of(samples)
    for number, kind in enumerate(kinds, 1):
        shape = agreed(["ranks_per_node"] + ["threads"] * ("gpu" not in kind[0]), kind)
        clauses = clause_lines("contents", kind, 0) + clause_lines("rates", kind, margin, crowded)
        shape.insert(0, "# count = how many such nodes the machine is to have")
        lines += table(f"node.kind-{number}" if kinds[1:] else "node", shape, clauses)
    for part in SHARED_PARTS:
        shape = agreed(["ranks_per_node"] if part == "links" else SIZES, samples)
        lines += table(part, shape, clause_lines(part, samples, margin, crowded))
    return lines


def suite_lines(runs: list[RatedRun], margin: float) -> list[str]:
    samples: list[Facts] = [run.facts for run in runs]
    scale = agreed(["version", "size", "scaling", *SIZES], samples)
    if len(scale) < 5:
        raise InputError(
            "the suite's runs differ in their version, size or scale; give those of one"
        )
    return table("suite", scale, clause_lines("suite", samples, margin))


def hpcg_lines(runs: list[RatedRun], margin: float) -> list[str]:
    samples: list[Facts] = [run.facts for run in runs]
    scale = agreed([*SIZES, "nx", "ny", "nz"], samples)
    if len(scale) < 5:
        raise InputError("the runs of HPCG differ in their size or their ranks; give those of one")
    if any(sample["run"] != "full" for sample in samples):
        scale.append('run = "any"')
    return table("hpcg", scale, clause_lines("hpcg", samples, margin))


def draft(jobs: list[Job], rated_runs: list[RatedRun], margin_percent: float) -> str:
    runs: list[Job | RatedRun] = [*jobs, *rated_runs]
    for run in runs:
        if run.verdict != "pass" or run.injected:
            raise InputError(f"{run.file} is of a run that did not pass, so it cannot be trusted")
    lines = [
        f"# Each limit allows {margin_percent:g}% less speed than the slowest trusted run had.",
        "# A key ends in its unit. Those of latencies are ceilings, and the others are floors.",
        "# To promise a figure that stands in a comment, take out the # before it.",
        "format = 1",
    ]
    lines += acceptance_lines(jobs, margin_percent / 100) if jobs else []
    for app, lines_of in (("suite", suite_lines), ("hpcg", hpcg_lines)):
        if own := [run for run in rated_runs if run.app == app]:
            lines += lines_of(own, margin_percent / 100)
    return "\n".join(lines) + "\n"
