"""What a picture shows: a field, less that of another run, or less its mean at each height."""

import numpy as np

from . import InputError
from .field_file import Field


def shared_records(field: Field, other: Field) -> dict[int, int]:
    """For each record of `field`, the one of `other` at the same time, if there is one."""
    for name, ours, theirs in (("x", field.x, other.x), ("z", field.z, other.z)):
        if ours.edges.shape != theirs.edges.shape or not np.allclose(ours.edges, theirs.edges):
            raise InputError(f"{field.path} and {other.path} have different cells in {name}")
    # A record comes at the first step that reaches its time, and two runs' steps may differ.
    shorter, longer = sorted(float(getattr(run.data, "dt", 0)) for run in (field, other))
    slack = 1e-6 + (longer if longer > shorter else 0)
    pairs = {}
    for record, time in field.times.items():
        gap, nearest = min((abs(time - t), n) for n, t in other.times.items())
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

    def sibling(self, name: str, departure: bool = False) -> "Quantity":
        """Another variable of the same run, or the same difference of runs."""
        minus = self.minus.sibling(name) if self.minus else None
        return Quantity(self.field.sibling(name), minus, departure)

    def values(self, record: int) -> np.ma.MaskedArray:
        values = self.field.values(record)
        if self.minus:
            values = values - self.minus.values(self.pairs[record])
        return values - values.mean(axis=1, keepdims=True) if self.departure else values

    def title(self, record: int) -> str:
        field = self.field
        subject = getattr(field.data, "case", "weather")
        if self.minus:
            subject = f"{field.path.name} minus {self.minus.path.name}"
        what = getattr(field.variable, "long_name", field.variable.name)
        mean = ", less its mean," if self.departure else ""
        units = str(getattr(field.data["t"], "units", "s")).replace(" since", "\nsince")
        return f"{subject}: {what}{mean} at {field.times[record]:g} {units}"
