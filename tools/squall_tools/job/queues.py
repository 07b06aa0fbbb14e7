"""Chooses a queue whose limits a job fits, and warns where there is none."""

import re
from typing import NamedTuple

from . import InputError, warn


class Limit(NamedTuple):
    queue: str
    nodes: range
    minutes: range
    jobs: int | None  # that one user may have running and waiting
    on_request: bool = False  # whether it is never chosen unasked

    def takes_time(self, seconds: int) -> bool:
        return -(-seconds // 60) in self.minutes


def parse_limits(text: str, file: str) -> list[Limit]:
    limits = []
    for line in filter(None, map(str.strip, text.splitlines())):
        match = re.fullmatch(
            r"(\S+)\s+(\d+)-(\d+)\s+(\d+)-(\d+)(?:\s+(\d+))?(\s+on-request)?", line
        )
        if not match:
            raise InputError(f'{file}: "{line}" in queue_limits is not like "debug 1-2 5-60 1"')
        nodes, minutes = (range(int(match[n]), int(match[n + 1]) + 1) for n in (2, 4))
        jobs = int(match[6]) if match[6] else None
        limits.append(Limit(match[1], nodes, minutes, jobs, bool(match[7])))
    return limits


class Queues:
    """Keeps count of the jobs that it has placed. It knows nothing of the user's other jobs."""

    def __init__(self, seconds: int, continues: bool) -> None:
        self.seconds = seconds
        self.continues = continues
        self.places = 2 if continues else 1  # A running job must queue its successor.
        self.taken: dict[str, int] = {}
        self.count = 0
        self.said: set[str] = set()

    def has_room(self, limit: Limit) -> bool:
        return limit.jobs is None or self.taken.get(limit.queue, 0) + self.places <= limit.jobs

    def complain(self, message: str) -> None:
        if message not in self.said:
            self.said.add(message)
            warn(message)

    def choose(self, limits: list[Limit], nodes: int, wanted: str, most_jobs: int | None) -> str:
        """The queues that are wanted, or else the first that fits. Empty if the site names none."""
        self.count += 1
        if most_jobs and self.count - 1 + self.places > most_jobs:
            self.complain(
                f"the site holds {most_jobs} of a user's jobs in all its queues together, "
                "so submit the further scripts as earlier jobs end"
            )
        names = set(wanted.split(",")) if wanted else set()
        limits = [each for each in limits if each.queue in names or not (names or each.on_request)]
        if not limits or names - {limit.queue for limit in limits}:
            return wanted
        sized = [limit for limit in limits if nodes in limit.nodes]
        if not sized:
            which = f"the queue {wanted} takes no" if wanted else "no queue takes a"
            self.complain(f"{which} job of {nodes} nodes")
            return wanted or max(limits, key=lambda limit: limit.nodes.stop).queue

        best = min(
            sized, key=lambda each: (not each.takes_time(self.seconds), not self.has_room(each))
        )
        if not best.takes_time(self.seconds):
            self.complain(
                f"on {nodes} nodes, the queue {best.queue} takes only jobs of "
                f"{best.minutes.start} to {best.minutes.stop - 1} minutes"
            )
        elif not self.has_room(best):
            result = (
                "so a job cannot submit its successor; submit the script again by hand"
                if self.continues
                else "so submit the further scripts as earlier jobs end"
            )
            self.complain(f"the queue {best.queue} holds {best.jobs} of a user's jobs, {result}")
        self.taken[best.queue] = self.taken.get(best.queue, 0) + 1
        return wanted or best.queue
