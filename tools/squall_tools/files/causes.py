"""Divides the time of a run among its causes, from the timers and the limits in its report."""

from dataclasses import dataclass, field
from typing import Any

from .runs import Report, is_number

KERNELS, HALOS, ALL_REDUCES, IMBALANCE, OUTPUT = CAUSES = (
    "kernels",
    "halos",
    "all-reduces",
    "imbalance",
    "output",
)
WAITS = {"halo wait": HALOS, "all reduce": ALL_REDUCES}
WRITING = ("output", "checkpoint")
Timer = dict[str, Any]


@dataclass
class Part:
    """A piece of work that was timed as a whole: one of the suite's problems, or a mini-app's."""

    name: str
    metrics: dict[str, Any]
    path: list[str] = field(default_factory=list)  # of its timer
    seconds: float = 0  # over all its repeats, with its output
    shares: dict[str, float] = field(default_factory=dict)  # of those, by cause
    # The least share of the timed seconds that bandwidth, arithmetic or launches each allow.
    floors: dict[str, float] = field(default_factory=dict)
    phases: dict[str, float] = field(default_factory=dict)  # the shares of the timers within
    late_rank: int = 0  # for which the others have waited

    @property
    def bound(self) -> str:
        """The limit of the hardware to which the kernels come nearest."""
        return max(self.floors, key=lambda name: self.floors[name], default=KERNELS)

    def holds(self, timer: Timer) -> bool:
        return bool(timer["path"][: len(self.path)] == self.path != timer["path"])

    def number(self, name: str) -> float:
        return float(self.metrics[name]) if is_number(self.metrics.get(name)) else 0

    @property
    def bandwidth(self) -> float:
        return self.number("limit_bytes_per_second") or self.number("copy_bytes_per_second")

    def main_cause(self) -> str:
        """Kernels are meant to take the time, so anything else counts from a quarter of it."""
        other = max(CAUSES[1:], key=lambda cause: self.shares[cause])
        return other if self.shares[other] >= 0.25 or self.shares[KERNELS] < 0.5 else self.bound


def floors_of(part: Part) -> dict[str, float]:
    floors = {}
    launch, seconds = part.number("launch_seconds"), part.number("seconds")
    if part.bandwidth and part.number("bytes_per_second"):
        floors["bandwidth"] = part.number("bytes_per_second") / part.bandwidth
    if part.number("peak_flops_per_second") and part.number("flops_per_second"):
        floors["arithmetic"] = part.number("flops_per_second") / part.number(
            "peak_flops_per_second"
        )
    if launch and seconds and part.number("launches"):
        floors["launches"] = part.number("launches") * launch / seconds
    return floors


def without_probe_launch(part: Part, ranks: int) -> None:
    """The probe of a small array spends most of its own time on being launched."""
    if "launches" in part.floors and "bandwidth" in part.floors and part.number("working_bytes"):
        probe_seconds = ranks * part.number("working_bytes") / part.bandwidth
        part.floors["bandwidth"] *= max(0, 1 - part.number("launch_seconds") / probe_seconds)


def divide(part: Part, timer: Timer, timers: list[Timer], writing: float) -> None:
    """The rank that waits least is the one that holds the others up. What it still waits is the
    cost of the messages, and what the others wait beyond that is imbalance."""
    part.path, depth = timer["path"], len(timer["path"])
    inside = list(filter(part.holds, timers))
    of_others = timer["ranks"] / max(timer["ranks"] - 1, 1)  # turns a mean over all into theirs
    seconds = dict.fromkeys(CAUSES, 0.0) | {IMBALANCE: of_others * (timer["max"] - timer["mean"])}
    part.late_rank, worst = timer["slowest_rank"], seconds[IMBALANCE]
    for each in inside:
        if each["name"] == "halos":  # It holds the packing, and the wait.
            seconds[HALOS] += each["mean"]
        if cause := WAITS.get(each["name"]):
            longer = of_others * (each["mean"] - each["min"])
            seconds[cause] += each["min"] - each["mean"] * ("halos" in each["path"][depth:])
            seconds[IMBALANCE] += longer
            if longer > worst:
                part.late_rank, worst = each.get("fastest_rank", -1), longer
    seconds[KERNELS] = max(0, timer["max"] - sum(seconds.values()))
    seconds[OUTPUT] = writing
    part.seconds = sum(seconds.values())
    part.shares = {cause: spent / part.seconds for cause, spent in seconds.items()}
    part.phases = {
        each["name"]: each["mean"] / part.seconds
        for each in inside
        if len(each["path"]) == depth + 1 and each["name"] not in WAITS
    }


def timer_of_mini_app(timers: list[Timer]) -> Timer | None:
    """That of the time loop, or of the calls that follow a first one."""
    outer = sorted(timers, key=lambda each: len(each["path"]))
    firsts = [each["name"] for each in outer if each["name"].startswith("first ")]
    names = ["steps", *(name.removeprefix("first ") for name in firsts), *firsts]
    return next((each for name in names for each in outer if each["name"] == name), None)


def parts_of(report: Report) -> list[Part]:
    """There are none if the report does not say which timer is that of its figure of merit."""
    timers = report["timers"]
    writing = 0.0
    if "figures" in report:
        by_name = {each["name"]: each for each in timers if len(each["path"]) == 2}
        scored = [figure for figure in report["figures"] if figure.get("in_score", True)]
        timed = [(Part(figure["name"], figure), by_name.get(figure["name"])) for figure in scored]
    elif "suspects" in report:  # Acceptance runs many mini-apps, and reports none of their rates.
        timed = []
    else:
        timed = [(Part(report["app"], report["metrics"]), timer_of_mini_app(timers))]
        writing = sum(each["max"] for each in timers if each["name"] in WRITING)
    parts = []
    for part, timer in timed:
        if timer and timer["max"] > 0:
            divide(part, timer, timers, writing)
            part.floors = floors_of(part)
            without_probe_launch(part, report["machine"]["ranks"])
            parts.append(part)
    return parts
