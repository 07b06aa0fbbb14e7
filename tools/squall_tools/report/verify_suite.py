"""Works the suite's score out again, and holds its report to the run rules."""

import math
import statistics
import tomllib
from pathlib import Path

from ..files.runs import Report
from . import InputError
from .findings import Findings

SIZES = tomllib.loads(Path(__file__).with_name("suite.toml").read_text(encoding="utf-8"))
LEAST_ROUNDS = 15
# The figures in the score of each version, in their order, with the checks of their first runs.
FIRST = {"spmv": ["rows"], "cg": ["rows", "residual", "progress"]}
VERSIONS = {
    1: FIRST | {"weather": ["blocks"], "sum": ["error"]},
    2: FIRST | {"weather": ["digest"], "sum": ["error"], "storm": ["digest", "water"]},
}
# The same for the figures outside the score, which a report may lack.
UNSCORED = {"ice": ["digest", "water"], "parcels": ["parcels", "deposit"], "output": ["digest"]}
FLOPS_A_UNIT = {"spmv": 1, "cg": 1, "weather": 480, "sum": 2}
WORD = 2**64


def scramble(bits: int) -> int:
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % WORD
    return bits ^ bits >> 31


def joined_digest(digests: list[int]) -> int:
    """That of a whole run, from those of its figures."""
    whole = 0
    for digest in digests:
        whole = (scramble(scramble(0x9E3779B97F4A7C15) ^ whole) + digest) % WORD
    return whole


def spread_of(samples: list[float]) -> float:
    if len(samples) < 2:
        return math.nan
    percentiles = statistics.quantiles(samples, n=100, method="inclusive")
    return (percentiles[83] - percentiles[15]) / 2 / statistics.median(samples)


def check_rounds(report: Report, names: list[str], findings: Findings) -> None:
    rounds, metrics = report["rounds"], report["metrics"]
    for figure in report["figures"]:
        name = figure["name"]
        seconds = [float(each[name]) for each in rounds if name in each or name in names]
        for key, computed in {
            "samples": len(seconds),
            "rate": figure["amount"] / statistics.median(seconds),
            "seconds": statistics.median(seconds),
            "mean_seconds": statistics.fmean(seconds),
            "spread": spread_of(seconds),
        }.items():
            earlier = len(findings.damage)
            findings.expect(f"figures.{name}.{key}", figure[key], "the rounds give", computed)
            if len(findings.damage) > earlier:
                break
    means = [statistics.geometric_mean(each[name] for name in names) for each in rounds]
    findings.expect("the number of samples", metrics["samples"], "the rounds are", len(rounds))
    findings.expect("the score's spread", metrics["spread"], "the rounds give", spread_of(means))
    if len(rounds) < LEAST_ROUNDS:
        findings.breaches.append(
            f"it has {len(rounds)} of the {LEAST_ROUNDS} rounds that the rules ask for; "
            f"leave out --repeats"
        )


def check_copies(report: Report, figures: dict[str, Report], findings: Findings) -> None:
    known = SIZES[report["problem"]["size"]]
    copies = report["machine"]["ranks"] if report["problem"]["scaling"] == "weak" else 1
    source = "these ranks and this size give"
    for figure in report["figures"]:
        name = figure["name"]
        if amount := known["amounts"].get(name):
            findings.expect(f"the work of {name}", figure["amount"], source, amount * copies)
        digest = known["copies"].get(name)
        if digest and int(figure["digest"], 16) != int(digest, 16) * copies % WORD:
            findings.damage.append(f"the digest of {name} is not what {source}")
    if int(report["digest"], 16) != joined_digest([int(f["digest"], 16) for f in figures.values()]):
        findings.damage.append("the run's digest is not that of its figures")


def check_suite(report: Report, findings: Findings) -> None:
    """For a run that has passed."""
    problem = report["problem"]
    version, size = problem["version"], problem["size"]
    if version not in VERSIONS or size not in SIZES:
        raise InputError(f"this release does not know the suite's version {version}, size {size}")
    checks = VERSIONS[version]
    listed = [figure["name"] for figure in report["figures"]]
    needed = checks | {name: UNSCORED[name] for name in listed if name in UNSCORED}
    made = {**report, "checks": [check for check in report["checks"] if not check.get("skipped")]}
    findings.require_checks(
        made, [f"{name}_{check}" for name in needed for check in [*needed[name], "repeats"]]
    )
    figures = {f["name"]: f for f in report["figures"] if f.get("in_score", True)}
    if list(figures) != list(checks):
        findings.damage.append(f"the score is not of the figures {', '.join(checks)}")
        return

    for name, figure in figures.items():
        if not SIZES[size]["work"][name] == figure["work"] == problem[name]:
            findings.damage.append(f"the problem of {name} is not that of the size {size}")
        if name in FLOPS_A_UNIT:
            rate = figure["flops_per_second"] / FLOPS_A_UNIT[name]
            findings.expect(f"the rate of {name}", figure["rate"], "its operations give", rate)
    mean = statistics.geometric_mean(figure["rate"] for figure in figures.values())
    findings.expect("the score", report["metrics"]["score"], "the figures give", mean / 1e9)
    on_one_rank = report["machine"]["ranks"] == 1
    if on_one_rank and report["digest"] != SIZES[size]["one_rank"][version - 1]:
        findings.damage.append("the digest is not that of this size on one rank")
    if version == 1:
        findings.checked += ["the score against the figures"] + ["the digest"] * on_one_rank
        findings.marks.append("it is of version 1, which keeps no rounds to check")
        return
    check_rounds(report, list(figures), findings)
    check_copies(report, figures, findings)
    findings.checked += ["the score against the rounds", "their number", "the digests"]
