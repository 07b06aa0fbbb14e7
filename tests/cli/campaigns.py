"""Made-up reports of acceptance jobs and of the suite."""

import json
from pathlib import Path

from conftest import ROOT

HOST = {"processor": "AMD EPYC 9354", "cores": 64, "memory_bytes": 500 << 30, "kernel": "5.14"}
HOST |= {"gpu": "NVIDIA H100", "gpus": 4, "gpu_vbios": "96.00.74", "ranks_per_node": 1}
PLAIN = {"gpu": None, "gpus": None, "gpu_vbios": None, "threads": 8}


def write_run(name, hosts, day=1, metrics=None, **problem):
    """`hosts` gives what each has in place of the usual, such as a `speed` or a `failed` check."""
    report = {"schema": 1, "app": "accept", "verdict": "pass", "suspects": []}
    report["run"] = {"date": f"2026-03-{day:02}T00:00:00Z"}
    report["problem"] = {"level": "full", "plan": "full-gpu-1", "duration": 3600, **problem}
    report["metrics"] = {"finished": True, "all_reduce_latency_seconds": 5e-6, **(metrics or {})}
    made = "ecc soak_answers placement answers repeats memory coupled storage".split()
    report["checks"] = [{"name": name, "passed": True} for name in made]
    report["checks"].append({"name": "pcie", "passed": False, "skipped": True})
    devices = [{"host": host, "model": "any", "bus_id": "", "cores": "0-7"} for host in hosts]
    report["machine"] = {
        "hosts": list(hosts),
        "ranks": len(hosts),
        "threads": 8,
        "devices": devices,
    }
    report["nodes"], report["ranks"], report["inventory"] = [], [], []
    for rank, (host, own) in enumerate(hosts.items()):
        facts = {"host": host, **HOST, **own}
        speed, failed = facts.pop("speed", 1), facts.pop("failed", "")
        node = {"host": host, "name": host, "reason": failed, "failed_checks": failed}
        report["nodes"].append(
            {**node, "verdict": "wrong" if failed else "pass", "suspect": bool(failed)}
        )
        report["ranks"].append({"rank": rank, "host": host, "copy_bytes_per_second": 2e12 * speed})
        report["inventory"].append(
            {key: value for key, value in facts.items() if value is not None}
        )
        report["verdict"] = "wrong" if failed else report["verdict"]
    Path(f"{name}.json").write_text(json.dumps(report))
    return f"{name}.json"


def sped_up(report, factor, only=None):
    """A report of version 1 of the suite as a faster machine would have written it."""
    for figure in report["figures"]:
        for rate in ("rate", "flops_per_second") if only in (None, figure["name"]) else ():
            figure[rate] *= factor
    report["metrics"]["score"] *= factor ** (1 / 4 if only else 1)
    return report


def write_suite_run(name, hosts, score, day=1):
    report = json.loads((ROOT / "tests/stored/suite-1-large.json").read_text()) | {"run": {}}
    sped_up(report, score * (1 + 1e-12) / report["metrics"]["score"])
    report["run"]["date"] = f"2026-03-{day:02}T00:00:00Z"
    gpus = [{"host": h, "model": "H100", "bus_id": n, "cores": n} for h in hosts for n in "0123"]
    report["machine"] |= {"hosts": hosts, "ranks": len(gpus), "devices": gpus}
    Path(f"{name}.json").write_text(json.dumps(report))
    return f"{name}.json"
