"""Compares like nodes over a whole campaign. docs/judging.md gives the reasons for the rules."""

import itertools
import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from .fleet import SUSPECT, Node
from .judge import ask
from .quantities import QUANTITIES, Value, quantity_of
from .records import Job

# The rates that are steady enough to be compared between jobs.
COMPARED = [
    "weather_cell_steps_per_second",
    "storm_cell_steps_per_second",
    "ice_cell_steps_per_second",
    "copy_bytes_per_second",
    "spmv_flops_per_second",
    "burn_flops_per_second",
    "soak_burn_flops_per_second",
    "gemm_double_flops_per_second",
    "gemm_single_flops_per_second",
    "gemm_bf16_flops_per_second",
    "host_to_device_bytes_per_second",
    "device_to_host_bytes_per_second",
]
FEWEST_OF_A_KIND = 3
LEAST_DECLINE = 0.05
# These describe a job, and not its nodes.
SHAPE = ["ranks_per_node", "threads", "work_mount", "nccl"]
# The name of a rate, and all that must be equal for two of its values to be alike.
Key = tuple[Value, ...]


@dataclass
class Standing:
    """How the latest rate of one node compares with those of its peers."""

    peers: int
    median: float
    spread: float
    gap: float  # a larger shortfall than this share of the median is slow
    is_slow: bool


def series_of(node: Node) -> dict[Key, list[tuple[float, Job]]]:
    """Each of its rates over time."""
    series = defaultdict(list)
    for job, outcome in node.runs():
        facts = outcome.inventory
        like = (
            [facts["gpu"]]
            if "gpu" in facts
            else [facts.get("processor", ""), facts.get("threads", 0)]
        )
        shape = (job.facts.get("plan", ""), facts.get("ranks_per_node", 0), *like)
        for name in COMPARED:
            if job.finished and outcome.measured.get(name, 0) > 0:
                series[(name, *shape)].append((outcome.measured[name], job))
    return series


def decline_of(rates: list[float], spread: float) -> float:
    """The share of its speed that a node has lost, if it has done so steadily and beyond noise."""
    if len(rates) < 3:
        return 0
    step = -(-len(rates) // 12)
    stages = [statistics.median(rates[n : n + step]) for n in range(0, len(rates), step)]
    # A pair that lies within the noise speaks neither way.
    changes = [b / a - 1 for a, b in itertools.combinations(stages, 2)]
    falls, rises = sum(c < -spread for c in changes), sum(c > max(spread, 0.01) for c in changes)
    lost = 1 - stages[-1] / stages[0]
    is_steady = falls >= len(stages) and rises <= falls / 5
    return lost if is_steady and lost > max(LEAST_DECLINE, 4 * spread) else 0


def standings_of(
    all_series: dict[str, dict[Key, list[tuple[float, Job]]]], tolerance: float | None
) -> dict[tuple[str, Key], Standing]:
    """By the node and the rate. One with too few peers is left out."""
    alike: dict[Key, dict[str, tuple[float, Job]]] = defaultdict(dict)
    for name, series in all_series.items():
        for key, points in series.items():
            alike[key][name] = points[-1]
    questions = (
        {
            "rates": [rate for rate, _ in group.values()],
            "crowded": [job.crowded for _, job in group.values()],
            "tolerance": tolerance,
        }
        for group in alike.values()
    )
    return {
        (name, key): Standing(len(group), answer["median"], answer["spread"], **member)
        for (key, group), answer in zip(alike.items(), ask(["peers"], questions), strict=True)
        if answer
        for name, member in zip(group, answer["members"], strict=True)
    }


def compare_speeds(nodes: list[Node], tolerance: float | None) -> None:
    """Makes a suspect of each node whose latest rate is slow, and notes those that are slowing."""
    all_series = {node.name: series_of(node) for node in nodes}
    standings = standings_of(all_series, tolerance)
    for node in nodes:
        shares, declines = [], []
        for key, points in all_series[node.name].items():
            quantity, standard = QUANTITIES[str(key[0])], standings.get((node.name, key))
            rates = [rate for rate, job in points if not job.crowded]
            if lost := decline_of(rates, standard.spread if standard else 0.02):
                span = f"from {quantity.text(rates[0])} to {quantity.text(rates[-1])}"
                declines.append(
                    (lost, f"{quantity.words} has fallen {span} over {len(rates)} jobs")
                )
            if standard:
                rate, limit = points[-1][0], 1 - standard.gap
                reason = (
                    f"{quantity.words} is {quantity.text(rate)}, which is"
                    f" {rate / standard.median:.0%} of the median of {standard.peers} like nodes;"
                    f" the limit is {limit:.0%}"
                )
                shares.append((not standard.is_slow, rate / standard.median, limit, reason))
        node.trend = max(declines, default=(0, ""))[1]
        if not shares:
            continue
        is_fast, node.speed, node.limit, reason = min(shares)
        if not is_fast:
            node.shortfall = reason
            node.reason = f"{node.reason}; {reason}" if node.state == SUSPECT else reason
            node.state = SUSPECT


def peer_groups(inventories: dict[str, dict[str, Value]]) -> list[list[str]]:
    """Nodes of one GPU and processor. Too few to be a kind of their own join the nearest kind."""
    groups = defaultdict(list)
    for name, facts in inventories.items():
        groups[facts.get("gpu", ""), facts.get("processor", "")].append(name)
    by_size = sorted(groups, key=lambda kind: -len(groups[kind]))
    kinds = [kind for kind in by_size if len(groups[kind]) >= FEWEST_OF_A_KIND] or by_size[:1]
    for odd in by_size[len(kinds) :]:
        groups[max(kinds, key=lambda kind: kind[0] == odd[0])] += groups[odd]
    return [groups[kind] for kind in kinds]


def is_same(name: str, a: Value, b: Value) -> bool:
    """The kernel's count of memory varies a little from one start to the next."""
    if name == "memory_bytes" and not isinstance(a, str) and not isinstance(b, str):
        return math.isclose(a, b, rel_tol=0.01)
    return a == b


def compare_inventories(nodes: list[Node]) -> None:
    """Notes where the latest job of a node has found it to differ from most of its peers."""
    latest = {
        node.name: outcome.inventory
        for node in nodes
        for _, outcome in node.runs()
        if "kernel" in outcome.inventory
    }
    by_name = {node.name: node for node in nodes}
    for group in peer_groups(latest):
        for fact in sorted({fact for name in group for fact in latest[name]} - set(SHAPE)):
            values = {name: latest[name].get(fact, "none") for name in group}
            ((usual, _),) = Counter(values.values()).most_common(1)
            amounts = [value for value in values.values() if not isinstance(value, str)]
            if fact == "memory_bytes" and amounts:
                usual = statistics.median_high(amounts)
            odd = [name for name in group if not is_same(fact, values[name], usual)]
            quantity = quantity_of(fact)
            for name in odd:
                by_name[name].differences.append(
                    f"{quantity.words} is {quantity.text(values[name])}, but"
                    f" {quantity.text(usual)} on {len(group) - len(odd)} of {len(group)} like nodes"
                )
