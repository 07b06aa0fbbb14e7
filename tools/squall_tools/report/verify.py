"""Says whether a report is a valid result. It finds mistakes and edits, and not a forger."""

import math
import re
from collections import Counter, defaultdict
from pathlib import Path

from ..files.reports import read_report
from ..files.runs import Report, is_number
from . import InputError, verify_hpcg
from .findings import Findings
from .verify_suite import check_suite

# Those that every release has listed for a run that came to its end.
CHECKS = {
    "weather": ["finite", "mass"],
    "storm": ["finite", "stable", "mass", "water", "positive"],
    "spmv": ["rows"],
    "hpcg": verify_hpcg.CHECKS,
    "accept": ["placement", "answers", "repeats", "memory", "coupled", "storage"],
}
BUILDS = {
    "changed": "it is not of a release: its source had been changed (commit {commit})",
    "untagged": "it is of the unchanged commit {commit}, which is not a release",
    "unknown": "it does not say whether its source was an unchanged release",
}


def check_checks(report: Report, findings: Findings) -> None:
    verdict, app, problem = report["verdict"], report["app"], report["problem"]
    made = [check for check in report["checks"] if not check.get("skipped")]
    for check in (check for check in made if check["passed"] and "value" in check):
        value, limit = float(check["value"]), float(check["limit"])
        if not float(check.get("lower_limit", -limit)) <= value <= limit:
            findings.damage.append(f"the check {check['name']} has passed beyond its limit")
    failed = [check["name"] for check in made if not check["passed"]]
    findings.checked.append("the checks")
    if verdict == "pass" and failed:
        findings.damage.append(f"the verdict is pass, but {', '.join(failed)} failed")
    elif verdict not in ("pass", "slow"):
        findings.breaches.append(f"its verdict is {verdict}")
    elif not made and app in (*CHECKS, "squaresum", "suite"):
        findings.damage.append("all its checks are missing")
    elif not made:
        findings.breaches.append("it has checked nothing")
    else:
        of_solver = ["converged", "residual"] * (app == "spmv" and "solve" in problem)
        stopped = report["metrics"].get("finished") is False
        if not (stopped and app == "accept"):
            findings.require_checks(report, CHECKS.get(app, []) + of_solver)
        findings.marks += ["the run was stopped before its end"] * stopped
    if problem.get("injected"):
        findings.breaches.append("a fault was injected into it")


def work_of(report: Report) -> tuple[str, float] | None:
    """The name of a mini-app's rate, and the work that its settings amount to."""
    app, problem, metrics = report["app"], report["problem"], report["metrics"]
    if app in ("weather", "storm"):
        cells = math.prod(problem.get(size, 1) for size in ("nx", "ny", "nz"))
        return "cell_steps_per_second", cells * (metrics["steps"] - metrics.get("first_step", 0))
    if app == "squaresum":
        return "terms_per_second", problem["n"]
    if app == "spmv" and "solve" in problem:
        return "iterations_per_second", metrics["iterations"]
    if app == "spmv" and problem.get("field") != "complex":
        return "flops_per_second", 2 * metrics["nnz"]
    return None


def check_rates(report: Report, findings: Findings) -> None:
    metrics = report["metrics"]
    if (work := work_of(report)) and work[0] in metrics and metrics["seconds"] > 0:
        name, amount = work
        source = "its work and its seconds give"
        findings.expect(name, metrics[name], source, amount / metrics["seconds"])
        findings.checked.append("the rate against the work and the seconds")
    ranks = report.get("ranks", [])
    for name in (name for name in metrics if name.endswith("_per_second")):
        rates = [rank.get(name) for rank in ranks]
        is_known = rates and all(map(is_number, [*rates, metrics[name]]))
        if is_known and 0 < metrics[name] * (1 + 1e-9) < min(rates):
            findings.damage.append(f"every rank's {name} is above the median of them")


def cores_of(text: str) -> list[int]:
    spans = re.findall(r"(\d{1,5})(?:-(\d{1,5}))?", text)
    return [core for first, last in spans for core in range(int(first), int(last or first) + 1)]


def check_placement(report: Report, findings: Findings) -> None:
    """Each thread is spread evenly over the cores that it may use. A GPU's host needs one."""
    machine = report["machine"]
    devices = machine["devices"]
    if not devices:  # The run has ended before it knew them.
        return
    findings.expect("the number of ranks", machine["ranks"], "the devices are", len(devices))
    findings.checked.append("the placement")
    gpus = Counter((d["host"], d["bus_id"], d.get("instance")) for d in devices if d["bus_id"])
    for (host, bus_id, _), users in gpus.most_common(1):
        if users > 1:
            findings.breaches.append(f"{users} ranks share the GPU at {bus_id} on {host}")
    threads: dict[str, Counter[str]] = defaultdict(Counter)
    for device in devices:
        own = 1 if device["bus_id"] else device.get("threads", machine["threads"])
        threads[device["host"]][device["cores"]] += own
    for host, by_cores in threads.items():
        loads: dict[int, float] = defaultdict(float)
        sets = {text: cores_of(text) for text in by_cores}
        for text, cores in sets.items():
            for core in cores:
                loads[core] += by_cores[text] / len(cores)
        for text, cores in sets.items():
            if sum(loads[core] for core in cores) > 1.001 * len(cores):
                findings.breaches.append(
                    f"the cores {text} of {host} have more threads than one each"
                )
                return


def findings_of(report: Report) -> Findings:
    findings = Findings()
    check_checks(report, findings)
    if report["app"] == "suite" and report["verdict"] == "pass":
        check_suite(report, findings)
    if report["app"] == "hpcg" and report["verdict"] == "pass":
        verify_hpcg.check_hpcg(report, findings)
    check_rates(report, findings)
    check_placement(report, findings)
    machine = report["machine"]
    if (source := machine.get("source", "unknown")) != "release":
        findings.marks.append(BUILDS[source].format(commit=machine.get("commit")))
    return findings


def verify(path: Path) -> Findings:
    findings = read_report(path, findings_of)
    if not findings:
        raise InputError(f"{path} is not a report of a run")
    return findings


def undamaged(path: Path) -> Findings:
    """For a command that would be misled by a report that no run has written."""
    return without_damage(path, verify(path))


def without_damage(path: Path, findings: Findings) -> Findings:
    if findings.damage:
        raise InputError(f"{path} has been changed or damaged: {findings.damage[0]}")
    return findings


def text(name: str, findings: Findings) -> str:
    faults = findings.damage + findings.breaches
    valid = "a valid result" + ", with remarks" * bool(findings.marks)
    lines = [f"{name}: {'NOT a valid result' if faults else valid}"]
    lines += [f"  fault: {fault}" for fault in faults]
    lines += [f"  remark: {mark}" for mark in findings.marks]
    return "\n".join([*lines, f"  checked: {', '.join(findings.checked)}"])
