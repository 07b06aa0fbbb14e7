"""What a campaign keeps of each report: a run, what it says of each node, and of each device."""

from dataclasses import dataclass, field

from .quantities import Value

# The checks that hold a run to limits. In a sign-off, the contract's own take their place.
LIMITS = {"contract", "contract_checked", "baseline"}
# The failure of a node for which a report names no check.
UNNAMED = "unnamed"


@dataclass(eq=False, slots=True)
class Use:
    """One device in one run. In a build for CPUs, all the cores of a host are one device."""

    model: str
    bus_id: str = ""
    uuid: str = ""
    cores: list[str] = field(default_factory=list)  # those of each of its ranks
    measured: dict[str, float] = field(default_factory=dict)  # by its worst rank
    blamed_for: set[str] = field(default_factory=set)  # the checks that have named it

    @property
    def is_divided(self) -> bool:
        return " MIG " in self.model

    @property
    def slot(self) -> str:
        """Its place in the node. The parts of a divided GPU share one bus id."""
        return self.bus_id.lower() + self.uuid * self.is_divided


@dataclass(eq=False, slots=True)
class Outcome:
    """What one run says of one node."""

    name: str  # by which the scheduler knows it
    host: str
    verdict: str = "pass"
    suspect: bool = False
    reason: str = ""
    failed_checks: set[str] = field(default_factory=set)
    unfinished_checks: set[str] = field(default_factory=set)
    inventory: dict[str, Value] = field(default_factory=dict)
    measured: dict[str, float] = field(default_factory=dict)  # by its worst rank
    uses: list[Use] = field(default_factory=list)


@dataclass(eq=False, slots=True, kw_only=True)
class Run:
    app: str  # for a rated run, this is also the name of its table in a contract
    file: str
    sha256: str
    date: str
    seconds: float  # that it has lasted at least
    job_id: str
    verdict: str
    injected: bool
    software: dict[str, str]
    # Its level and size, and what all its ranks have measured together.
    facts: dict[str, Value]
    outcomes: list[Outcome]
    breach: str = ""  # the run rule that it breaks, where that has been looked for


@dataclass(eq=False, slots=True, kw_only=True)
class RatedRun(Run):
    """A run that gives the whole machine one figure."""

    size: float  # which is larger for a harder problem of the same program


@dataclass(eq=False, slots=True, kw_only=True)
class Job(Run):
    """A run of squall-accept."""

    command_line: str
    headline: str
    not_judged: list[str]
    finished: bool
    crowded: bool
    shares_devices: bool
    planned_soak: float
    checks: dict[str, str]  # "passed" or "failed"; those that were skipped are not here
    # The start and the end of each steady round, and its least, median and most speed.
    soak: list[list[float]]

    def facts_of(self, outcome: Outcome) -> dict[str, Value]:
        return {**self.facts, **outcome.inventory, **outcome.measured}

    def number(self, name: str, otherwise: float = 0) -> float:
        return float(self.facts.get(name, otherwise))
