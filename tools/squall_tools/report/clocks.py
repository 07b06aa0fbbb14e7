"""Puts runs in order, as far as their clocks can be right."""

import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from .records import Run

# No release of Squall is older, so such a date is that of a clock which was never set.
EARLIEST = datetime(2025, 1, 1, tzinfo=UTC).timestamp()
# Seconds by which the clock of a node may be ahead of the one that judges.
LEEWAY = 3600


def moment_of(date: str) -> float | None:
    try:
        moment = datetime.fromisoformat(date)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None


class Clocks:
    def __init__(self, runs: Sequence[Run]) -> None:
        self.starts: dict[Run, float] = {}
        self.doubted: dict[Run, str] = {}  # with the reason
        latest = time.time() + LEEWAY
        for run in runs:
            start = moment_of(run.date)
            if start is None:
                self.doubted[run] = "it has no date"
            elif not EARLIEST <= start <= latest:
                self.doubted[run] = f"its date is {run.date[:10]}"
            else:
                self.starts[run] = start

    def in_order(self, runs: Iterable[Run]) -> list[Run]:
        """Those without an order come first."""
        return sorted(runs, key=lambda run: self.starts.get(run, 0))

    def end_of(self, run: Run) -> float:
        """A date is rounded down to a second."""
        return self.starts[run] + max(run.seconds - 1, 0.5)

    def precedes(self, first: Run, second: Run) -> bool:
        """Whether one is known to have ended before the other began."""
        known = first in self.starts and second in self.starts
        return known and self.end_of(first) <= self.starts[second]

    def overlaps(self, runs: Iterable[Run]) -> Iterator[tuple[Run, Run]]:
        """Pairs that ran at one time, by their dates. Each such run is in at least one."""
        longest = None
        for run in self.in_order(run for run in runs if run in self.starts):
            if longest and not self.precedes(longest, run):
                yield longest, run
            longest = max(longest or run, run, key=self.end_of)

    def doubt(self, pairs: list[tuple[Run, Run]]) -> None:
        """For runs that had one device at one time. Either of their dates may be wrong."""
        for pair in pairs:
            if len({(run.date, run.job_id) for run in pair}) == 1:
                continue  # They are copies of one report, or steps of one job.
            for run, other in (pair, pair[::-1]):
                self.starts.pop(run, None)
                self.doubted[run] = f"it had a device at the same time as {other.file}"
