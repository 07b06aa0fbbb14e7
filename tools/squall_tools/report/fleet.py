"""Joins the jobs of a campaign into a history of each node."""

from dataclasses import dataclass, field

from . import ledger as books
from .failures import Standings, failed_checks, is_as_long_and_deep
from .records import Job, Outcome

SUSPECT, NEVER_TESTED, PASSED = STATES = ("suspect", "never tested", "passed")


@dataclass
class Node:
    name: str
    history: list[tuple[Job, Outcome]]  # earliest first
    state: str = NEVER_TESTED
    reason: str = "it was in no job"
    is_wrong: bool = False
    # Its least rate as a share of the median of like nodes, and the share below which that is slow.
    speed: float | None = None
    limit: float | None = None
    shortfall: str = ""  # how it is slow beside them, if it is
    trend: str = ""  # how it is slowing, if it is
    differences: list[str] = field(default_factory=list)  # from its peers

    def runs(self) -> list[tuple[Job, Outcome]]:
        """Its history without the runs that had an injected fault."""
        return [(job, outcome) for job, outcome in self.history if not job.injected]


def is_pass(trial: books.Trial) -> bool:
    """A clause that a run could not check says nothing against the node."""
    return trial.is_whole() and not trial.failed_checks()


def has_passed_as_much(device: books.Device, _node: books.Node, failed: books.Trial) -> bool:
    return any(is_pass(each) and is_as_long_and_deep(each, failed) for each in device.trials)


def judged(entry: books.Node, standings: Standings) -> Node:
    node = Node(entry.name, entry.outcomes())
    against = [failure for failure in standings.against[entry] if not failure.is_doubt]
    untried = [each for each in entry.devices if not any(map(is_pass, each.trials))]
    if against:
        last = against[-1].trial
        since = (t for t in last.device.trials if standings.ledger.clocks.precedes(last.run, t.run))
        node.state, node.reason = SUSPECT, against[-1].reason
        node.reason += f" (on {last.node.name}, where {last.device} was)" * (last.node is not entry)
        node.reason += "; it has passed since" * any(map(is_pass, since))
        node.is_wrong = any(failure.is_wrong for failure in against)
    elif not node.runs():
        node.reason = "it was only in runs with an injected fault" if node.history else node.reason
    elif entry.why_unknown() or untried or not any(map(is_pass, entry.trials)):
        never = f"{untried[0]} has passed no run" if untried else "it has passed no run"
        node.reason = entry.why_unknown() or node.runs()[-1][1].reason or never
    else:
        node.state, node.reason = PASSED, ""
    return node


def join(ledger: books.Ledger, may_clear: bool) -> list[Node]:
    """A fault may come and go, so here a repeat clears a node only if the user says so."""
    standings = Standings(ledger, may_clear, has_passed_as_much)
    standings.add(failed_checks(ledger, set(ledger.nodes)))
    return [judged(node, standings) for node in ledger.nodes]
