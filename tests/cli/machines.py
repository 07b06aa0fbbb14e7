"""Makes up machines with a history, and knows the truth of each. It uses none of Squall's code."""

import itertools
import math
import random
from dataclasses import dataclass, field

from fleets import day, fail, job, renamed, slowed, uuid

WRONG_CLOCKS = ["1970-01-01T00:07:00Z", "2001-01-01T00:00:00Z", "2098-06-01T12:00:00Z"]
CARD_FAULTS = ["always wrong", "wrong when hot", "slow when hot", "slow"]
CONTRACT = """level = "full"
nodes_percent = {percent}
soak_minutes = 60
require = ["memory"]
[node]
gpus = {gpus}
copy_gb_per_s = 2600
burn_gflop_per_s = 14500
"""


@dataclass
class Run:
    time: int
    cards: dict  # by host and slot
    is_full: bool
    soak: int
    tests_memory: bool
    finished: bool
    injected: bool
    has_clock: bool
    # The cards and the hosts whose faults have shown, each with whether it was a wrong answer.
    shown: dict = field(default_factory=dict)

    def has(self, part):
        return part in self.cards or any(part in own.values() for own in self.cards.values())

    def host_of(self, part):
        return next(host for host, own in self.cards.items() if part in (host, *own.values()))

    def is_clean(self, card):
        """A slow card still gives right answers. A host's fault is seen beside its first card."""
        host = self.host_of(card)
        is_first = card == next(iter(self.cards[host].values()))
        has_failed = self.shown.get(card) or (is_first and self.shown.get(host))
        return self.finished and not self.injected and not has_failed

    def clean_cards(self, part):
        own = self.cards[part].values() if part in self.cards else [part] * self.has(part)
        return [] if self.shown.get(part) else list(filter(self.is_clean, own))

    def tries(self, part):
        """Whether it is a full run in which the part has shown nothing."""
        return self.is_full and any(card not in self.shown for card in self.clean_cards(part))

    def repeats(self, failed, part):
        return (
            self.has_clock
            and failed.has_clock
            and self.time > failed.time
            and part not in self.shown
            and bool(self.clean_cards(part))
            and self.is_full >= failed.is_full
            and self.soak >= failed.soak
            and self.tests_memory >= failed.tests_memory
            and len(self.cards[self.host_of(part)]) >= len(failed.cards[failed.host_of(part)])
            and self.cards.get(part, {}).keys() >= failed.cards.get(part, {}).keys()
        )


class Machine:
    def __init__(self, seed):
        self.choose = choose = random.Random(seed)
        self.gpus, self.percent = choose.randint(1, 3), choose.choice([100, 100, 60])
        self.care = choose.choice([0.7, 0.9, 1])
        self.faults, self.runs, self.reports = {}, [], []
        self.times, self.serial_numbers = itertools.count(), itertools.count()
        names = [f"n{n}" for n in range(choose.randint(1, 4))]
        self.cards = {host: {slot: self.new_card() for slot in range(self.gpus)} for host in names}
        self.faults |= {host: "bad memory" for host in names if choose.random() < 0.1}
        self.has_copy = False
        self.live()

    def new_card(self):
        card = uuid(next(self.serial_numbers))
        if self.choose.random() < 0.15:
            self.faults[card] = self.choose.choice(CARD_FAULTS)
        return card

    def slips(self, share=1):
        return self.choose.random() < (1 - self.care) * share

    def live(self):
        choose, names = self.choose, list(self.cards)
        for first in range(0, len(names), 2):
            self.run(names[first : first + 2])
        for _ in range(choose.randint(0, 5)):
            faulty = [h for h in names if {h, *self.cards[h].values()} & self.faults.keys()]
            host, other = choose.choice(faulty or names), choose.choice(names)
            own, slot = self.cards[host], choose.randrange(self.gpus)
            slot = next((slot for slot, card in own.items() if card in self.faults), slot)
            action = choose.choice(["mend", "mend", "replace", "replace", "swap", "nothing"])
            if action == "mend":
                self.faults.pop(host if host in self.faults else own[slot], None)
            elif action == "replace":
                own[slot] = self.new_card()
            elif action == "swap":
                own[slot], self.cards[other][slot] = self.cards[other][slot], own[slot]
            # Nobody can know of a card that no report shows, so some run sees each change.
            changed = {"replace": [host], "swap": sorted({host, other})}.get(action)
            self.run(changed or [host], slot if changed else None)
        lone = [r for r in self.reports if r["machine"]["hosts"] == ["n0"]]
        if lone and self.percent == 100 and choose.random() < 0.1:
            self.cards["spare"], self.has_copy = {}, True
            self.reports.append(renamed(choose.choice(lone), "n0", "spare"))

    def is_back(self, host, slot):
        """Under a wrong clock, a card's return to its old place would look like its first stay."""
        seen = [run.cards[host][slot] for run in self.runs if slot in run.cards.get(host, {})]
        return bool(seen) and self.cards[host][slot] in set(seen) - {seen[-1]}

    def run(self, hosts, changed_slot=None):
        choose = self.choose
        alone = choose.randrange(self.gpus) if changed_slot is None else changed_slot
        slots = [alone] if self.slips() else range(self.gpus)
        run = Run(
            time=next(self.times),
            cards={host: {slot: self.cards[host][slot] for slot in slots} for host in hosts},
            is_full=not self.slips(0.7),
            soak=choose.choice([0, 600]) if self.slips() else choose.choice([3600] * 5 + [7200]),
            tests_memory=not self.slips(0.4),
            finished=not self.slips(0.3),
            injected=self.slips(0.2),
            has_clock=choose.random() > 0.08 or any(self.is_back(h, changed_slot) for h in hosts),
        )
        report = self.report_of(run)
        if changed_slot is not None or not self.slips(0.4):
            self.runs.append(run)
            self.reports.append(report)

    def report_of(self, run):
        date = day(run.time) if run.has_clock else self.choose.choice(WRONG_CLOCKS)
        level, memory = "full" if run.is_full else "quick", None if run.tests_memory else 1e-6
        report = job(run.cards, date, level, run.soak, self.gpus, memory)
        report["problem"]["injected"], report["metrics"]["finished"] = run.injected, run.finished
        for host, own in [] if run.injected else run.cards.items():
            if host in self.faults and run.is_full and run.tests_memory:
                fail(report, host, min(own), "host_memory")
                run.shown[host] = True
            for slot, card in own.items():
                fault, is_hot = self.faults.get(card, ""), run.soak >= 3600
                if fault == "always wrong" or (fault == "wrong when hot" and is_hot):
                    fail(report, host, slot, "soak_answers" if "hot" in fault else "answers")
                    run.shown[card] = True
                elif fault == "slow" or (fault == "slow when hot" and is_hot):
                    rate = "soak_burn_flops" if "hot" in fault else "copy_bytes"
                    slowed(report, host, slot, f"{rate}_per_second", 0.5)
                    if run.is_full and (run.finished or "hot" in fault):
                        run.shown[card] = False
        return report

    def contract(self):
        return CONTRACT.format(percent=self.percent, gpus=self.gpus)

    def is_healthy(self, host):
        return not {host, *self.cards[host].values()} & self.faults.keys()

    def possible_cards(self, host, slots=None):
        """Those that are not known to have left it, which a wrong clock can hide."""
        return {
            card
            for run in self.runs
            for slot, card in run.cards.get(host, {}).items()
            if slots in (None, [slot]) and not self.is_known_past(run, host, slot)
        }

    def has_hidden_order(self, host):
        """Whether a card of it may as well be in another node."""
        others = (self.possible_cards(other) for other in self.cards if other != host)
        own = self.possible_cards(host)
        return not own >= set(self.cards[host].values()) or any(own & cards for cards in others)

    def is_tried(self, part):
        soaked = any(run.tries(part) and run.soak >= 3600 for run in self.runs)
        return soaked and any(
            run.tests_memory and run.is_full and run.clean_cards(part) for run in self.runs
        )

    def is_known_past(self, run, host, slot):
        card = run.cards[host][slot]
        dated = [each for each in self.runs if each.has_clock]
        there = [each.time for each in dated if each.cards.get(host, {}).get(slot) == card]
        if not run.has_clock and (run.shown.get(card) or run.shown.get(host) or not there):
            return False
        since = [each for each in dated if each.time > max(there)]
        return any(each.has(card) or slot in each.cards.get(host, {}) for each in since)

    def open_failures(self, host):
        """For each that no repeat has followed, whether it was a wrong answer."""
        parts = {host, *self.possible_cards(host)}
        return [
            is_wrong
            for run in self.runs
            for part, is_wrong in run.shown.items()
            if part in parts and not any(each.repeats(run, part) for each in self.runs)
        ]

    def is_fully_tried(self, host):
        return (
            all(map(self.is_tried, {host, *self.cards[host].values(), *self.possible_cards(host)}))
            and not self.open_failures(host)
            and not self.has_hidden_order(host)
        )

    def has_open_wrong_answer(self, host):
        """That of a card which has left stands until the card in its place is fully tried."""
        if any(self.open_failures(host)):
            return True
        for run in self.runs:
            for slot, card in run.cards.get(host, {}).items():
                if not run.shown.get(card) or any(each.repeats(run, card) for each in self.runs):
                    continue
                new = self.possible_cards(host, [slot])
                if self.has_hidden_order(host) or not all(map(self.is_tried, new)):
                    return True
        return False

    def deserves_a_signature(self):
        if self.has_copy or any(map(self.has_open_wrong_answer, self.cards)):
            return False
        good = sum(self.is_healthy(host) and self.is_fully_tried(host) for host in self.cards)
        return good >= math.ceil(self.percent * len(self.cards) / 100)
