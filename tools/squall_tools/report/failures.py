"""Which failures stand, and what has cleared the others. docs/sign-off.md gives the rules."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from .ledger import Device, Ledger, Node, Trial
from .quantities import Quantity, quantity_of
from .records import UNNAMED, Job, Run

# The gaps in per cent that squall-accept allows by itself, for devices and for links.
TOLERANCE, CROWDED_TOLERANCE, LINK_TOLERANCE = 6, 30, 30


@dataclass(eq=False)
class Failure:
    trial: Trial
    test: str  # the name of a check, or of a clause
    quantity: Quantity
    reason: str
    passes: Callable[[Trial], bool]  # whether a trial has passed this test
    is_wrong: bool = False
    is_doubt: bool = False
    partners: set[Node] = field(default_factory=set)  # that must be in its repeat too

    @property
    def owner(self) -> str:
        if self.is_doubt or not self.trial.use.bus_id:
            return "host"
        return self.quantity.owner if self.trial.use.uuid else "host"


@dataclass
class Clearance:
    node: Node
    failed_in: Run
    reason: str
    how: str
    by: Run | None  # the repeat, if it is one


def job_of(trial: Trial) -> Job:
    assert isinstance(trial.run, Job)
    return trial.run


def load_of(trial: Trial) -> float:
    """How many of its node's GPUs, or of its cores, the run has kept busy."""
    if trial.use.bus_id:
        return len(trial.outcome.uses)
    return len(trial.use.cores) * float(trial.outcome.inventory.get("threads", 1))


def effort_of(trial: Trial) -> list[float]:
    """The level, and the bytes of memory that were tested for each device and for each host."""
    job = job_of(trial)
    devices = job.number("ranks" if trial.use.bus_id else "nodes") or 1
    return [
        job.facts.get("level") == "full",
        job.number("memory_bytes_tested") / devices,
        job.number("host_memory_bytes_tested") / (job.number("nodes") or 1),
    ]


def tolerances_of(job: Job) -> list[float]:
    own = job.number("tolerance", CROWDED_TOLERANCE if job.crowded else TOLERANCE)
    return [own, job.number("link_tolerance", max(own, LINK_TOLERANCE))]


def is_as_long_and_deep(repeat: Trial, failed: Trial) -> bool:
    """The free memory varies between runs, so half as much will do."""
    (level, *memory), (failed_level, *failed_memory) = effort_of(repeat), effort_of(failed)
    return (
        level >= failed_level
        and job_of(repeat).number("soak_seconds") >= job_of(failed).planned_soak
        and all(2 * new >= old for new, old in zip(memory, failed_memory, strict=True))
    )


def is_as_hard(ledger: Ledger, repeat: Trial, failure: Failure) -> bool:
    failed, job = failure.trial, job_of(repeat)
    if failure.quantity.part == "contents":
        return True
    if failure.test.endswith(("speed", "soak_dips")):
        pairs = zip(tolerances_of(job), tolerances_of(job_of(failed)), strict=True)
        if any(new > old for new, old in pairs):
            return False
    if failure.quantity.job and len(job.outcomes) < min(2, len(failed.run.outcomes)):
        return False
    return (
        bool(repeat.use.bus_id) == bool(failed.use.bus_id)
        and load_of(repeat) >= load_of(failed)
        and is_as_long_and_deep(repeat, failed)
        and (not failure.partners or failure.partners <= ledger.nodes_in(job))
    )


def has_passed(trial: Trial, check: str) -> bool:
    job = job_of(trial)
    # A run lists no check for a rank that it has not lost.
    is_made = check in job.checks or check in ("watchdog", "errors", UNNAMED)
    return is_made and check not in trial.failed_checks() | trial.outcome.unfinished_checks


def failed_checks(ledger: Ledger, machine: set[Node]) -> list[Failure]:
    """Those of every acceptance job. A doubt is one failure of its whole node."""
    failures = []
    doubted: dict[tuple[Run, str], set[Node]] = {}
    for trial in (trial for node in ledger.nodes for trial in node.trials):
        run, outcome = trial.run, trial.outcome
        for check in [] if run.injected else sorted(trial.failed_checks()):
            is_doubt = check not in trial.use.blamed_for
            if is_doubt and trial.use is not outcome.uses[0]:
                continue
            quantity = quantity_of(check)
            verdict = run.verdict if is_doubt else outcome.verdict
            partners = (
                doubted.setdefault((run, check), set()) if is_doubt and quantity.job else set()
            )
            partners |= {trial.node} & machine if is_doubt else set()
            failures.append(
                Failure(
                    trial,
                    check,
                    quantity,
                    outcome.reason or f"{check} has failed",
                    functools.partial(has_passed, check=check),
                    is_wrong=verdict == "wrong" and not check.endswith("speed"),
                    is_doubt=is_doubt,
                    partners=partners,
                )
            )
    return failures


class Standings:
    """The failures that stand against each node, and those that are cleared."""

    def __init__(
        self, ledger: Ledger, may_clear: bool, is_tried: Callable[[Device, Node, Trial], bool]
    ) -> None:
        """`is_tried` says whether a device is fully tried, in place of one that failed a trial."""
        self.ledger, self.may_clear, self.is_tried = ledger, may_clear, is_tried
        self.against: dict[Node, list[Failure]] = {node: [] for node in ledger.nodes}
        self.cleared: list[Clearance] = []

    def add(self, failures: Iterable[Failure]) -> None:
        for failure in failures:
            trial = failure.trial
            followed = trial.device.homes if failure.owner != "host" else []
            for node in dict.fromkeys([trial.node, *followed]):
                if clearance := self.may_clear and self.clearance(failure, node):
                    self.cleared.append(clearance)
                else:
                    self.against[node].append(failure)

    def successors(self, failed: Trial) -> list[Device]:
        """The devices that have taken the place of one, if that has left its node."""
        node = failed.node
        if not failed.use.uuid or failed.device in node.devices or node.why_unknown():
            return []
        return [each for each in node.devices if each.use.slot == failed.use.slot] or node.devices

    def is_replaced(self, failed: Trial) -> bool:
        new = self.successors(failed)
        return bool(new) and all(
            each.use.uuid and self.is_tried(each, failed.node, failed) for each in new
        )

    def clearance(self, failure: Failure, node: Node) -> Clearance | None:
        failed = failure.trial
        is_of_the_place = node is failed.node and failure.owner != "device"
        if is_of_the_place:
            places = {failed.use.slot, *(each.use.slot for each in self.successors(failed))}
            candidates = [
                each for each in node.trials if failure.is_doubt or each.use.slot in places
            ]
        else:
            candidates = failed.device.trials
        new = self.successors(failed) if node is failed.node and not failure.is_doubt else []
        swap = f"{failed.device} was replaced by {', '.join(map(str, new))}" if new else ""
        for repeat in candidates:
            if (
                self.ledger.clocks.precedes(failed.run, repeat.run)
                and repeat.is_sound()
                and failure.passes(repeat)
                and is_as_hard(self.ledger, repeat, failure)
            ):
                how = swap or "the same hardware has passed a repeat"
                return Clearance(node, failed.run, failure.reason, how, repeat.run)
        if swap and not is_of_the_place and self.is_replaced(failed):
            return Clearance(node, failed.run, failure.reason, swap, None)
        return None
