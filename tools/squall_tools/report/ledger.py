"""The ledger of a campaign: what was tried on each device and when, and where each is now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from . import InputError
from .clocks import Clocks
from .identity import Identities, Identity
from .records import LIMITS, Job, Outcome, Run, Use


@dataclass(eq=False, slots=True)
class Device:
    """A GPU by its UUID. Without one, it is whatever sits in one place of one node."""

    trials: list["Trial"] = field(default_factory=list)  # in the order of their dates
    homes: list["Node"] = field(default_factory=list)  # where it may be now

    @property
    def use(self) -> Use:
        return self.trials[-1].use

    def __str__(self) -> str:
        if not self.use.bus_id:
            return "its processor"
        return f"GPU {self.use.uuid}" if self.use.uuid else f"the GPU at {self.use.bus_id}"


@dataclass(eq=False, slots=True)
class Node:
    identity: Identity
    runs: list[Run] = field(default_factory=list)
    trials: list["Trial"] = field(default_factory=list)
    devices: list[Device] = field(default_factory=list)  # that it may have now
    unseen: int = 0  # how many of its GPUs no report shows

    @property
    def name(self) -> str:
        return self.identity.name

    def outcomes(self) -> list[tuple[Job, Outcome]]:
        """Those of its acceptance jobs, in their order."""
        return list(
            dict.fromkeys((t.run, t.outcome) for t in self.trials if isinstance(t.run, Job))
        )

    def why_unknown(self) -> str:
        """What keeps anybody from saying which devices it has, or an empty string."""
        if self.unseen:
            return f"{self.unseen} of its GPUs {'was' if self.unseen == 1 else 'were'} never tried"
        for device in self.devices:
            if others := [node.name for node in device.homes if node is not self]:
                return f"{device} was also on {others[0]}, and no clock says where it is now"
        return ""


@dataclass(eq=False, slots=True)
class Trial:
    """One device in one run."""

    run: Run
    outcome: Outcome
    use: Use
    node: Node
    device: Device

    def failed_checks(self) -> set[str]:
        """Those that have named this device, and those that have named none on its node."""
        if not self.outcome.failed_checks:
            return set()
        named = {check for use in self.outcome.uses for check in use.blamed_for}
        return self.use.blamed_for | (self.outcome.failed_checks - named)

    def is_sound(self) -> bool:
        """Only then does it speak for the device. Any other run can only count against it."""
        run = self.run
        has_run = isinstance(run, Job) and run.finished and not run.injected
        return has_run and self.failed_checks() <= LIMITS

    def is_whole(self) -> bool:
        """Whether it is sound, and every check that it began came to an end."""
        return self.is_sound() and self.outcome.unfinished_checks <= LIMITS


def count_of_gpus(outcome: Outcome) -> tuple[int, int]:
    """How many a run has used, and how many the host had."""
    used = len({use.bus_id for use in outcome.uses if use.bus_id})
    return used, max(used, int(outcome.inventory.get("gpus", 0))) if used else 0


class Ledger:
    def __init__(self, runs: Sequence[Run], listed: list[str]) -> None:
        self.clocks = Clocks(runs)
        self.runs = self.clocks.in_order(runs)
        identities = Identities(self.runs, listed)
        nodes = {identity: Node(identity) for identity in identities.all()}
        self.nodes = list(nodes.values())
        self.node_of = {outcome: nodes[identity] for outcome, identity in identities.of.items()}
        self._nodes_in = {run: {self.node_of[each] for each in run.outcomes} for run in runs}
        self.devices: dict[object, Device] = defaultdict(Device)
        self.trials_in: dict[Run, list[Trial]] = {run: [] for run in runs}
        for run in self.runs:
            for outcome in run.outcomes:
                self.enter(run, outcome)
        self.clocks.doubt([pair for each in self.devices.values() for pair in self.overlaps(each)])
        for node in self.nodes:
            self.find_devices(node)

    def nodes_in(self, run: Run) -> set[Node]:
        return self._nodes_in[run]

    def enter(self, run: Run, outcome: Outcome) -> None:
        node = self.node_of[outcome]
        node.runs.append(run)
        for use in (use for use in outcome.uses if use.uuid or isinstance(run, Job)):
            device = self.devices[use.uuid or (node, use.slot)]
            trial = Trial(run, outcome, use, node, device)
            node.trials.append(trial)
            device.trials.append(trial)
            self.trials_in[run].append(trial)

    def overlaps(self, device: Device) -> list[tuple[Run, Run]]:
        """Runs that had the device at one time. If they had it on two nodes, that is refused."""
        trials: dict[Run, Trial] = {}
        alike: dict[object, Trial] = {}  # A copy gives itself away even if its date is wrong.
        for trial in device.trials:
            self.require_one_node(trials.setdefault(trial.run, trial), trial)
            if trial.use.measured:
                key = (trial.run.date, trial.run.job_id, *trial.use.measured.values())
                self.require_one_node(alike.setdefault(key, trial), trial)
        pairs = list(self.clocks.overlaps(trials)) if len(trials) > 1 else []
        for first, second in pairs:
            self.require_one_node(trials[first], trials[second])
        # Runs on other cores of one host do not meet.
        return [
            (a, b)
            for a, b in pairs
            if device.use.bus_id or trials[a].use.cores == trials[b].use.cores
        ]

    @staticmethod
    def require_one_node(first: Trial, second: Trial) -> None:
        if first.node is not second.node:
            raise InputError(
                f"{first.device} is on {first.node.name} in {first.run.file}, and at the same time"
                f" on {second.node.name} in {second.run.file}; a GPU is on one host at a time, so"
                " a report has been copied, or a clock is wrong"
            )

    def last_sightings(self, trials: list[Trial]) -> list[Trial]:
        """Of a device's trials in one place, those that nothing shows to be outdated. One without
        a date is passed over if others have one, unless the device failed in it."""
        dated = [trial for trial in trials if trial.run in self.clocks.starts]
        undated = [trial for trial in trials if trial.run not in self.clocks.starts]
        return dated[-1:] + [trial for trial in undated if not dated or trial.failed_checks()]

    def has_left(self, last: Trial) -> bool:
        """Whether a later run shows the device elsewhere, or its node without it."""

        def is_later(trial: Trial) -> bool:
            return self.clocks.precedes(last.run, trial.run)

        if any(map(is_later, reversed(last.device.trials))):
            return True
        for later in filter(is_later, reversed(last.node.trials)):
            used, installed = count_of_gpus(later.outcome)
            shows_all = "gpus" in later.outcome.inventory and used == installed > 0
            if later.use.slot == last.use.slot or (shows_all and not later.use.is_divided):
                return True
        return False

    def find_devices(self, node: Node) -> None:
        places: dict[tuple[Device, str], list[Trial]] = defaultdict(list)
        for trial in node.trials:
            places[trial.device, trial.use.slot].append(trial)
        installed = max((count_of_gpus(outcome)[1] for _, outcome in node.outcomes()), default=0)
        has_gpus = any(slot for _, slot in places)
        bus_ids = {}
        for (device, slot), trials in places.items():
            if bool(slot) == has_gpus and not all(map(self.has_left, self.last_sightings(trials))):
                bus_ids[device] = trials[-1].use.bus_id.lower()
        node.devices = sorted(bus_ids, key=bus_ids.__getitem__)
        node.unseen = max(0, installed - len(set(bus_ids.values())))
        for device in node.devices:
            device.homes.append(node)

    def has_lost_its_gpus(self, run: Run, machine: set[Node]) -> bool:
        """Whether half of those that it had in the machine have left. A figure that they have
        earned together is then one of other hardware."""
        trials = [trial for trial in self.trials_in[run] if trial.node in machine]
        gone = sum(bool(t.use.uuid) and machine.isdisjoint(t.device.homes) for t in trials)
        return 2 * gone >= max(1, len(trials))

    def require_no_copies(self) -> None:
        """Nodes without a UUID are known by their measurements, which no two runs have alike."""
        seen: dict[object, tuple[Node, Job]] = {}
        for node in self.nodes:
            for job, outcome in node.outcomes():
                rates = [v for name, v in outcome.measured.items() if name.endswith("_per_second")]
                if outcome.uses[0].uuid or len(rates) < 5:
                    continue
                other, first = seen.setdefault((job.seconds, *rates), (node, job))
                if other is not node and first is not job:
                    raise InputError(
                        f"{job.file} has for {node.name} the very measurements that {first.file}"
                        f" has for {other.name}, so one is a copy of the other"
                    )
