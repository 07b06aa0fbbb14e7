"""Says in words where the time of a run went, and why two runs differ."""

import math
import textwrap
from dataclasses import dataclass
from pathlib import Path

from ..files.causes import (
    ALL_REDUCES,
    CAUSES,
    HALOS,
    IMBALANCE,
    KERNELS,
    OUTPUT,
    Part,
    parts_of,
)
from ..files.reports import read_report
from ..files.runs import Report, Run, run_of
from . import InputError
from .compare import differences, digests_text, pair_of
from .quantities import plain_number

NEGLIGIBLE = 0.005
MEANINGS = {
    HALOS: "Even the rank that waits least spends {share} on its halos, so look at the network, "
    "or give each rank a larger block.",
    ALL_REDUCES: "Even the rank that waits least spends {share} in sums over all ranks, so look at "
    "the network's latency, or give each rank more work.",
    IMBALANCE: "The other ranks spend {share} waiting for {rank}, which is slower or busier.",
    OUTPUT: "Writing files takes {share}, so write less often, or to a faster file system.",
}


@dataclass
class Account:
    name: str
    run: Run
    parts: list[Part]
    phases: dict[str, float]  # the seconds of the outermost timers
    remarks: list[str]
    hosts: list[str]  # of each rank


def account_of(name: str, path: Path) -> Account:
    def interpret(report: Report) -> Account:
        timers = report["timers"]
        depth = 1 + (sum(len(each["path"]) == 1 for each in timers) == 1 and len(timers) > 1)
        phases = {str(t["name"]): float(t["max"]) for t in timers if len(t["path"]) == depth}
        remarks = [str(report["headline"])] if "headline" in report else []
        remarks += [f"rank {s['rank']} {s['reason']}" for s in report.get("suspects", [])[:5]]
        hosts = [str(device.get("host", "")) for device in report["machine"]["devices"]]
        return Account(name, run_of(report), parts_of(report), phases, remarks, hosts)

    account = read_report(path, interpret)
    if not account:
        raise InputError(f"{path} is not a report of a run")
    return account


def listing(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def largest(amounts: dict[str, float], least: float) -> list[tuple[str, float]]:
    return sorted(((k, v) for k, v in amounts.items() if v >= least), key=lambda item: -item[1])


def paragraph(sentences: list[str]) -> str:
    return textwrap.fill(" ".join(filter(None, sentences)), 100, break_on_hyphens=False)


def meaning(cause: str, part: Part, account: Account) -> str:
    known = 0 <= part.late_rank < len(account.hosts)
    rank = f"rank {part.late_rank} on {account.hosts[part.late_rank]}" if known else "one of them"
    return MEANINGS[cause].format(share=f"{part.shares[cause]:.0%}", rank=rank)


def bound_sentence(part: Part) -> str:
    if not part.floors:
        return "The report does not say what bounds the kernels."
    within = part.shares[KERNELS] / max(1 - part.shares[OUTPUT], 1e-9)
    share = part.floors[part.bound] / max(within, part.floors[part.bound], 1e-9)
    if part.bound == "launches":
        fact = (
            f"each takes at least {part.number('launch_seconds') * 1e6:.2g} microseconds, which "
            f"adds up to {share:.0%} of their time. The problem is too small for the device"
        )
    elif part.bound == "arithmetic":
        peak = plain_number(part.number("peak_flops_per_second") / 1e9)
        fact = f"they reach {share:.0%} of the {peak} GFLOP/s of plain multiply-adds"
    else:
        size = part.number("working_bytes")
        where = f" {plain_number(size / 1e6)} MB on each rank" if size else ""
        traffic = part.metrics.get("traffic", "copying")
        limit = plain_number(part.bandwidth / 1e9)
        fact = f"they reach {share:.0%} of the {limit} GB/s of plainly {traffic}{where}"
    if share < 0.25:
        return f"The kernels are far from every limit, and nearest to that of {part.bound}: {fact}."
    return f"The kernels are bound by {part.bound}: {fact}."


def part_text(part: Part, account: Account) -> str:
    cause = part.main_cause()
    spent = [f"{share:.0%} to {name}" for name, share in largest(part.shares, NEGLIGIBLE)]
    phases = [f"{name} {share:.0%}" for name, share in largest(part.phases, NEGLIGIBLE)]
    return paragraph(
        [
            f"{part.name}: the main cause is {cause}.",
            f"Of {plain_number(part.seconds)} s, it gave {listing(spent)}.",
            meaning(cause, part, account) if cause in MEANINGS else "",
            bound_sentence(part),
            f"Its timers have {listing(phases)}." if phases else "",
        ]
    )


def heading(account: Account) -> str:
    run = account.run
    verdict = "" if run.verdict == "pass" else f" Its verdict is {run.verdict}."
    return f"{account.name} is a run of squall-{run.app} on {run.platform}.{verdict}"


def phases_text(account: Account) -> str:
    least = 0.02 * sum(account.phases.values())
    spent = [f"{plain_number(s)} s in {name}" for name, s in largest(account.phases, least)[:8]]
    return paragraph([f"The whole run spent {listing(spent)}." if spent else "It has no timers."])


def text(account: Account) -> str:
    paragraphs = [paragraph([heading(account)]), *(paragraph([each]) for each in account.remarks)]
    paragraphs += [part_text(part, account) for part in account.parts]
    return "\n\n".join([*paragraphs, phases_text(account)])


def costs(part: Part, run: Run) -> dict[str, float]:
    """The seconds of all ranks together for each unit of work, with the output, by cause."""
    whole = run.ranks / run.figures[part.name].rate / max(1 - part.shares[OUTPUT], 1e-9)
    return {cause: whole * part.shares[cause] for cause in CAUSES}


def difference_text(a: Account, b: Account, in_a: Part, in_b: Part) -> str:
    x, y = costs(in_a, a.run), costs(in_b, b.run)
    ratio = sum(y.values()) / sum(x.values())
    opening = f"{in_a.name}: B takes {ratio * a.run.ranks / b.run.ranks:.3g} times as long as A"
    opening += " for the same work" + (
        "." if a.run.ranks == b.run.ranks else f", and {ratio:.3g} times the seconds of all ranks."
    )
    noise = pair_of(a.run, b.run, in_a.name).noise
    if ratio == 1:
        return paragraph([opening])
    letter, account, part = ("B", b, in_b) if ratio > 1 else ("A", a, in_a)
    added = {cause: (y[cause] - x[cause]) * (1 if ratio > 1 else -1) for cause in CAUSES}
    total = sum(max(each, 0) for each in added.values())
    ranked = largest({cause: each / total for cause, each in added.items()}, 0.05)
    cause = ranked[0][0]
    if cause == KERNELS and abs(math.log(ratio)) <= noise:  # Noise shows in the kernels' time.
        return paragraph([opening, f"That is within the noise of {noise:.0%}."])
    if abs(math.log(ratio)) <= 0.05:
        return paragraph([opening, "That is too little to have one cause."])
    detail = bound_sentence(part) if cause == KERNELS else meaning(cause, part, account)
    losses = listing([f"{share:.0%} goes to {name}" for name, share in ranked])
    return paragraph(
        [
            opening,
            f"The main cause of the difference is {part.bound if cause == KERNELS else cause}.",
            f"Of what {letter} loses, {losses}.",
            f"In {letter}, {detail[0].lower()}{detail[1:]}",
        ]
    )


def pair_text(a: Account, b: Account) -> str:
    if a.run.app != b.run.app:
        raise InputError(
            f"the runs are unlike: A is of squall-{a.run.app}, and B of squall-{b.run.app}"
        )
    paragraphs = [f"A: {heading(a)}\nB: {heading(b)}"]
    if a.run.problem == b.run.problem and a.run.digest != b.run.digest:
        paragraphs.append(paragraph([digests_text(a.run, b.run)]))
    timed = a.run.figures.keys() & b.run.figures.keys()
    pairs = [(x, y) for x in a.parts for y in b.parts if x.name == y.name and x.name in timed]
    paragraphs += [difference_text(a, b, x, y) for x, y in pairs]
    if not pairs:
        names = {**a.phases, **b.phases}
        apart = {name: b.phases.get(name, 0) - a.phases.get(name, 0) for name in names}
        most = sorted(names, key=lambda name: -abs(apart[name]))[:3]
        changes = [f"{apart[name]:+.3g} s in {name}" for name in most]
        paragraphs.append(f"Beside A, B spent {listing(changes)}." if most else "No timers ran.")
    for what in ("problem", "hardware", "software"):
        unlike = differences(getattr(a.run, what), getattr(b.run, what))
        if unlike:
            listed = listing([f"{key} ({x}, then {y})" for key, x, y in unlike])
            paragraphs.append(paragraph([f"The {what} differs in {listed}."]))
    return "\n\n".join(paragraphs)
