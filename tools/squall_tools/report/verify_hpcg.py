"""Works out an HPCG rating again, from the size and the times in its report."""

import math

from ..files.runs import Report
from .findings import Findings

CHECKS = ["entries", "spectral", "spectral_cycle", "symmetry", "symmetry_cycle", "converged"]


def check_hpcg(report: Report, findings: Findings) -> None:
    problem, metrics = report["problem"], report["metrics"]
    ranks = math.prod(metrics[f"np{axis}"] for axis in "xyz")
    findings.expect("the number of ranks", report["machine"]["ranks"], "their box has", ranks)
    sides = [problem[f"n{axis}"] * metrics[f"np{axis}"] for axis in "xyz"]
    z = [math.prod(3 * (side >> level) - 2 for side in sides) for level in range(4)]
    n, seconds = metrics["iterations"], metrics["seconds"]
    work = (3 * n + 1) * 4 * math.prod(sides) + (n + 1) * 2 * z[0] + n * (10 * sum(z) - 6 * z[3])
    charged = seconds + (metrics["setup_seconds"] + metrics["optimize_seconds"]) / 10
    rating = work * 50 / n / charged / 1e9
    findings.expect("gflops_rating", metrics["gflops_rating"], "its size and times give", rating)
    timed = seconds * metrics["repeats"]
    findings.expect("timed_seconds", metrics["timed_seconds"], "its sets give", timed)
    findings.checked.append("the rating against the size and the seconds")
    for name, is_so, remark in (
        ("is_long_enough", metrics["timed_seconds"] >= 1800, "short"),
        ("is_large_enough", metrics["memory_share"] >= 0.25, "small"),
    ):
        findings.expect(name, int(metrics[name]), "its figures give", int(is_so))
        findings.marks += [f"it is too {remark} for a submission to HPCG"] * (not is_so)
