"""What a picture shows: a field, less that of another run, or less its mean at each height."""

import bisect

import numpy as np

from . import InputError
from .field_file import Field
from .labels import long_name_of, names_of
from .units import seconds_between


def shared_records(field: Field, other: Field) -> dict[int, int]:
    """For each record of `field`, the one of `other` at the same time, if there is one."""
    if (field.cut and field.cut.section) != (other.cut and other.cut.section):
        raise InputError(f"{field.path} and {other.path} have different cells across the section")
    for ours, theirs in ((field.x, other.x), (field.z, other.z)):
        if ours.edges.shape != theirs.edges.shape or not np.allclose(ours.edges, theirs.edges):
            raise InputError(f"{field.path} and {other.path} have different cells in {ours.letter}")
    # A record comes at the first step that reaches its time, and two runs' steps may differ.
    shorter, longer = sorted(float(getattr(run.data, "dt", 0)) for run in (field, other))
    slack = 1e-3 * min(longer or 1, 1) + (longer if longer > shorter else 0)
    if not field.records.dimension or not other.records.dimension:
        if len(other.times) > 1:
            raise InputError(f"{field.path} has no time, so it cannot be matched with {other.path}")
        return dict.fromkeys(field.times, next(iter(other.times)))
    shift = seconds_between(field.records.origin, other.records.origin)
    theirs_by_time = sorted((time + shift, record) for record, time in other.times.items())
    pairs = {}
    for record, time in field.times.items():
        place = bisect.bisect(theirs_by_time, (time, -1))
        gap, nearest = min(
            (abs(time - t), n) for t, n in theirs_by_time[max(place - 1, 0) : place + 1]
        )
        if gap <= slack:
            pairs[record] = nearest
    if not pairs:
        raise InputError(f"{field.path} and {other.path} have no record at the same time")
    return pairs


class Quantity:
    def __init__(self, field: Field, minus: Field | None = None, departure: bool = False) -> None:
        self.field, self.minus, self.departure = field, minus, departure
        self.pairs = shared_records(field, minus) if minus else {n: n for n in field.times}

    @property
    def records(self) -> list[int]:
        return list(self.pairs)

    def sibling(self, name: str, departure: bool = False, is_staggered: bool = False) -> "Quantity":
        """Another variable of the same run, or the same difference of runs."""
        minus = self.minus.sibling(name, is_staggered) if self.minus else None
        return Quantity(self.field.sibling(name, is_staggered), minus, departure)

    def values(self, record: int) -> np.ma.MaskedArray:
        values = self.field.values(record)
        if self.minus:
            values = values - self.minus.values(self.pairs[record]) * self.minus.factor_to(
                self.field
            )
        level = 1 if self.field.z.letter == "z" else None
        return values - values.mean(axis=level, keepdims=True) if self.departure else values

    @property
    def name(self) -> str:
        what = long_name_of(self.field.variable)
        what = f"difference in {what}" if self.minus else what
        return f"{what}, less its mean" if self.departure else what

    def title(self, record: int) -> str:
        field = self.field
        subject = getattr(field.data, "case", field.path.name)
        if self.minus:
            subject = " minus ".join(names_of([field.path, self.minus.path]))
        where = " on {} = {:g} m".format(*field.cut.section[:2]) if field.cut else ""
        return f"{subject}{where}{field.records.when(record)}"
