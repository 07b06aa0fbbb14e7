"""Reads the report of one acceptance job, or of one run of the suite or of HPCG."""

import hashlib
import math
import re
from pathlib import Path
from typing import Any

from ..files.reports import read_report
from ..files.runs import Report, is_number
from . import verify
from .outcomes import SOFTWARE, checked, finite, outcomes_of_job, outcomes_of_rated_run
from .quantities import Value, of_parts
from .records import Job, RatedRun
from .verify_suite import SIZES

# The share of its cores below which a rank takes turns with other work, as in squall-accept.
CROWDED = 0.85


def size_of(report: Report) -> dict[str, Value]:
    machine = report["machine"]
    return {"ranks": finite(machine["ranks"]), "nodes": float(len(machine["hosts"]))}


def tolerances_of(report: Report) -> dict[str, Value]:
    """Older reports have them only in their command line, or else in their thresholds."""
    line = str(report.get("run", {}).get("command_line", ""))
    given = re.findall(r"--((?:link-)?tolerance)[ =](\d+(?:\.\d+)?)", line)
    found: dict[str, Value] = {name.replace("-", "_"): float(value) for name, value in given}
    for row in report.get("thresholds", []):
        if row["check"] == "speed" and row.get("floor_percent", 0) > 30:
            found.setdefault("tolerance", float(row["floor_percent"]))
    stated = report["problem"].keys() & {"tolerance", "link_tolerance"}
    return found | {name: finite(report["problem"][name]) for name in stated}


def job_facts(report: Report, checks: dict[str, str], soaked: float) -> dict[str, Value]:
    problem, metrics = report["problem"], report["metrics"]
    facts = {name: problem[name] for name in ("level", "plan") if name in problem}
    if "soak_answers" in checks:
        facts["soak_seconds"] = min(
            problem["duration"], metrics.get("soak_seconds", math.inf), soaked
        )
    for name in metrics.keys() & {"memory_bytes_tested", "host_memory_bytes_tested"}:
        facts[name] = finite(metrics[name])
    # Reports without the rate of creation have timed the page cache, and not the storage.
    parts = ["links", "collectives"] + ["storage"] * ("files_created_per_second" in metrics)
    for quantity in [] if problem.get("allow_shared") else of_parts(*parts):
        if quantity.job and is_number(metrics.get(quantity.name)):
            facts[quantity.name] = metrics[quantity.name]
    return checked(facts) | size_of(report) | tolerances_of(report)


def in_common(path: Path, report: Report) -> dict[str, Any]:
    run, machine = report.get("run", {}), report["machine"]
    return {
        "app": report["app"],
        "file": str(path),
        "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
        "date": str(run.get("date", "")),
        "job_id": str(run.get("job_id", "")),
        "injected": bool(report["problem"].get("injected")),
        "software": {name: str(machine.get(name, "unknown")) for name in [*SOFTWARE, "source"]},
    }


def job_of(path: Path, report: Report) -> Job:
    run, problem, metrics = report.get("run", {}), report["problem"], report["metrics"]
    columns = ["start", "end", "burn_least", "burn_median", "burn_most"]
    rounds = report.get("soak", [])
    soaked = finite(rounds[-1]["end"]) if rounds else 0
    made = [check for check in report["checks"] if not check.get("skipped")]
    checks = {str(check["name"]): "passed" if check["passed"] else "failed" for check in made}
    finished = metrics.get("finished") is not False
    return Job(
        **in_common(path, report),
        seconds=max(finite(metrics.get("seconds", 0)), soaked),
        command_line=str(run.get("command_line", "")),
        verdict=str(report["verdict"]) if finished or run else "incomplete",
        headline=str(report.get("headline", "")),
        not_judged=[str(each["subject"]) for each in report.get("not_judged", [])],
        finished=finished,
        crowded=metrics.get("core_share", 1) < CROWDED,
        shares_devices=bool(problem.get("allow_shared")),
        planned_soak=finite(problem.get("duration", 0)),
        facts=job_facts(report, checks, soaked + 1 if rounds else math.inf),
        checks=checks,
        outcomes=outcomes_of_job(report),
        soak=[[float(each[name]) for name in columns] for each in rounds if not each["pulses"]],
    )


def facts_of_suite(report: Report) -> tuple[dict[str, Value], float]:
    problem = {"scaling": "weak", **report["problem"]}
    facts = {key: problem[key] for key in ("size", "scaling")}
    if report["verdict"] == "pass":
        facts |= {f"suite_{figure['name']}": figure["rate"] for figure in report["figures"]}
        facts["score"] = report["metrics"]["score"]
    copies = report["machine"]["ranks"] if problem["scaling"] == "strong" else 1
    size = SIZES[problem["size"]]["amounts"]["weather"] / copies
    return checked(facts) | {"version": int(problem["version"])}, size


def facts_of_hpcg(report: Report) -> tuple[dict[str, Value], float]:
    metrics = report["metrics"]
    sides = {key: int(report["problem"][key]) for key in ("nx", "ny", "nz")}
    facts = {}
    if report["verdict"] == "pass":
        is_full = metrics["is_long_enough"] and metrics["is_large_enough"]
        facts = {"gflops_rating": metrics["gflops_rating"], "run": "full" if is_full else "partial"}
    return checked(facts) | sides, math.prod(sides.values())


RATED = {"suite": facts_of_suite, "hpcg": facts_of_hpcg}


def rated_run_of(path: Path, report: Report) -> RatedRun:
    facts, size = RATED[report["app"]](report)
    return RatedRun(
        **in_common(path, report),
        seconds=0,
        verdict=str(report["verdict"]),
        facts=facts | size_of(report),
        outcomes=outcomes_of_rated_run(report),
        size=size,
    )


def read_job_or_rated_run(path: Path, verified: bool) -> Job | RatedRun | None:
    """None for JSON of another kind, such as a baseline. A damaged report may hide a suspect, so it
    is refused. If it is to be `verified`, so is one that has been changed."""

    def interpret(report: Report) -> Job | RatedRun | None:
        if report["app"] not in RATED and "suspects" not in report:
            return None
        breaches = (
            verify.without_damage(path, verify.findings_of(report)).breaches if verified else []
        )
        if report["app"] not in RATED:
            return job_of(path, report)
        run = rated_run_of(path, report)
        run.breach = breaches[-1 if run.injected else 0] if breaches else ""
        return run

    return read_report(path, interpret)
