"""Fills fleet.html. Its script draws one page of nodes at a time, so any fleet stays usable."""

import html
import json
import re
from pathlib import Path

from .fleet import NEVER_TESTED, STATES, SUSPECT, Node
from .jobs import Job

MOST_POINTS = 60


def thinned(soak: list[list[float]]) -> list[list[float]]:
    """Time, least, median and most speed, as shares of the fastest. No dip is averaged away."""
    step = -(-len(soak) // MOST_POINTS) or 1
    fastest = max((most for *_, most in soak), default=0) or 1
    points = []
    for first in range(0, len(soak), step):
        _, ends, least, median, most = zip(*soak[first : first + step], strict=True)
        speeds = (min(least), min(median), max(most))
        points.append([round(ends[-1], 1), *(round(speed / fastest, 3) for speed in speeds)])
    return points


def host_list(nodes: list[Node], state: str) -> str:
    return ",".join(node.name for node in nodes if node.state == state)


def summary(nodes: list[Node], jobs: list[Job]) -> str:
    counts = ", ".join(f"{sum(node.state == s for node in nodes)} {s}" for s in STATES)
    return f"jobs: {len(jobs)}; nodes: {len(nodes)} ({counts})"


def render(nodes: list[Node], jobs: list[Job]) -> str:
    data = {
        "jobs": [
            {
                "file": job.file,
                "date": job.date,
                "id": job.job_id,
                "command": job.command_line,
                "verdict": job.verdict,
                "injected": job.injected,
                "nodes": len(job.outcomes),
                "soak": thinned(job.soak),
            }
            for job in jobs
        ],
        "nodes": [
            {
                "name": node.name,
                "state": node.state,
                "reason": node.reason,
                "speed": node.speed and round(100 * node.speed),
                "history": [[place, o.verdict, o.reason] for place, o in node.history],
            }
            for node in sorted(nodes, key=lambda node: STATES.index(node.state))
        ],
    }
    values = {
        "SUMMARY": html.escape(summary(nodes, jobs)),
        "SUSPECTS": html.escape(host_list(nodes, SUSPECT) or "none"),
        "UNTESTED": html.escape(host_list(nodes, NEVER_TESTED) or "none"),
        "DATA": json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
    }
    template = Path(__file__).with_name("fleet.html").read_text(encoding="utf-8")
    return re.sub(r"@([A-Z]+)@", lambda match: values[match[1]], template)
