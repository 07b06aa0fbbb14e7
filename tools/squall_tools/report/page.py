"""Fills fleet.html. Its script draws one page of nodes at a time, so any fleet stays usable."""

import html
import json
import re
from collections import Counter
from pathlib import Path

from .fleet import NEVER_TESTED, STATES, SUSPECT, Node
from .records import Job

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


def coverage(nodes: list[Node], jobs: list[Job]) -> str:
    judged = sum(node.speed is not None for node in nodes)
    line = f"speed compared across jobs on {judged} of {len(nodes)} nodes"
    why = "; it is not judged on the others, which have no rates or fewer than 2 like nodes"
    gaps = Counter(subject for job in jobs for subject in job.not_judged)
    within = ", ".join(f"{subject} in {count} of {len(jobs)}" for subject, count in gaps.items())
    return line + why * (judged < len(nodes)) + f"; not judged within jobs: {within}" * bool(gaps)


def remarks(nodes: list[Node]) -> dict[str, list[tuple[str, str]]]:
    """What speaks of a node without making it a suspect, by its name."""
    return {
        "slowing": [(node.name, node.trend) for node in nodes if node.trend],
        "differs": [(node.name, "; ".join(node.differences)) for node in nodes if node.differences],
    }


def filled(template: str, **values: str) -> str:
    page = Path(__file__).with_name(template).read_text(encoding="utf-8")
    return re.sub(r"@([A-Z]+)@", lambda match: values[match[1]], page)


def render(nodes: list[Node], jobs: list[Job]) -> str:
    places = {job: place for place, job in enumerate(jobs)}
    data = {
        "jobs": [
            {
                "file": job.file,
                "date": job.date,
                "id": job.job_id,
                "command": job.command_line,
                "verdict": job.verdict,
                "headline": job.headline,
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
                "limit": node.limit and round(100 * node.limit),
                "history": [[places[job], o.verdict, o.reason] for job, o in node.history],
            }
            for node in sorted(nodes, key=lambda node: STATES.index(node.state))
        ],
        **remarks(nodes),
    }
    values = {
        "COVERAGE": html.escape(coverage(nodes, jobs)),
        "SUMMARY": html.escape(summary(nodes, jobs)),
        "SUSPECTS": html.escape(host_list(nodes, SUSPECT) or "none"),
        "UNTESTED": html.escape(host_list(nodes, NEVER_TESTED) or "none"),
        "DATA": json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
    }
    return filled("fleet.html", **values)
