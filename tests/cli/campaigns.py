"""Made-up reports of acceptance jobs."""

import json
from pathlib import Path

HOST = {"processor": "AMD EPYC 9354", "cores": 64, "memory_bytes": 500 << 30, "kernel": "5.14"}
HOST |= {"gpu": "NVIDIA H100", "gpus": 4, "gpu_vbios": "96.00.74", "ranks_per_node": 1}
PLAIN = {"gpu": None, "gpus": None, "gpu_vbios": None, "threads": 8}


def write_run(name, hosts, day=1, metrics=None, **problem):
    """`hosts` gives what each has in place of the usual, such as a `speed` or a `failed` check."""
    report = {"schema": 1, "app": "accept", "verdict": "pass", "suspects": []}
    report["run"] = {"date": f"2026-03-{day:02}T00:00:00Z"}
    report["problem"] = {"level": "full", "plan": "full-gpu-1", "duration": 3600, **problem}
    report["metrics"] = {"finished": True, "all_reduce_latency_seconds": 5e-6, **(metrics or {})}
    report["checks"] = [{"name": name, "passed": True} for name in ("ecc", "soak_answers")]
    report["checks"].append({"name": "pcie", "passed": False, "skipped": True})
    devices = [{"model": "any", "bus_id": ""}] * len(hosts)
    report["machine"] = {"hosts": list(hosts), "ranks": len(hosts), "devices": devices}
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


def write_suite_run(name, hosts, score, day=1):
    report = {"schema": 1, "app": "suite", "verdict": "pass", "problem": {"size": "large"}}
    report["run"], report["metrics"] = {"date": f"2026-03-{day:02}T00:00:00Z"}, {"score": score}
    report["machine"] = {"hosts": hosts, "ranks": 4 * len(hosts)}
    Path(f"{name}.json").write_text(json.dumps(report))
    return f"{name}.json"
