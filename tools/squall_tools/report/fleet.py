"""Joins the jobs of a campaign into a history of each node."""

import re
from dataclasses import dataclass, field

from ..files.hostlist import short_names
from .jobs import Job, Outcome

SUSPECT, NEVER_TESTED, PASSED = STATES = ("suspect", "never tested", "passed")


@dataclass
class Node:
    name: str
    # The place of each of its jobs in the campaign, earliest first, with that job's outcome.
    history: list[tuple[int, Outcome]] = field(default_factory=list)
    state: str = NEVER_TESTED
    reason: str = "it was in no job"
    # Its least rate as a share of the median of like nodes, and the share below which that is slow.
    speed: float | None = None
    limit: float | None = None
    trend: str = ""  # how it is slowing, if it is
    differences: list[str] = field(default_factory=list)  # from its peers

    def runs(self, jobs: list[Job]) -> list[tuple[Job, Outcome]]:
        """Its history without the runs that had an injected fault."""
        return [
            (jobs[place], outcome) for place, outcome in self.history if not jobs[place].injected
        ]


def judge(node: Node, jobs: list[Job], latest_only: bool) -> None:
    """A fault may come and go, so a later pass clears a node only if the user says so."""
    real = [outcome for _, outcome in node.runs(jobs)]
    decisive = [outcome for outcome in real if outcome.suspect or outcome.verdict == "pass"]
    against = [outcome for outcome in decisive[-1 if latest_only else 0 :] if outcome.suspect]
    if against:
        node.state = SUSPECT
        node.reason = against[-1].reason + ("" if decisive[-1].suspect else "; it has passed since")
    elif decisive:
        node.state, node.reason = PASSED, ""
    elif node.history:
        node.reason = real[-1].reason if real else "it was only in runs with an injected fault"


def natural_order(name: str) -> list[tuple[int, str]]:
    return [(int(n or 0), text) for n, text in re.findall(r"(\d{1,18})|(\D+)", name)]


def join(jobs: list[Job], fleet: list[str], latest_only: bool) -> list[Node]:
    """The nodes of the fleet and of the jobs, which must be in the order of their dates."""
    names = short_names({*fleet, *(outcome.name for job in jobs for outcome in job.outcomes)})
    by_name: dict[str, Node] = {}
    for place, job in enumerate(jobs):
        for outcome in job.outcomes:
            name = names[outcome.name]
            by_name.setdefault(name.lower(), Node(name)).history.append((place, outcome))
    for name in fleet:
        by_name.setdefault(names[name].lower(), Node(names[name]))
    nodes = sorted(by_name.values(), key=lambda node: natural_order(node.name))
    for node in nodes:
        judge(node, jobs, latest_only)
    return nodes
