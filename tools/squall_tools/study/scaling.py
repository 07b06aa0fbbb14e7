"""How the speed grows with the number of ranks, and what holds it back."""

from collections.abc import Iterator

from ..files.causes import ALL_REDUCES, HALOS, IMBALANCE, KERNELS, OUTPUT, parts_of
from ..files.command import Description, grown_settings
from ..files.runs import Report
from . import InputError
from .runs import describe, reports_of
from .table import Row

LOSSES = {
    HALOS: "lost_to_halos",
    ALL_REDUCES: "lost_to_all_reduces",
    IMBALANCE: "lost_to_imbalance",
    KERNELS: "lost_to_kernels",
}


def fixed_settings(command: str, nx: int | None, steps: int | None) -> dict[str, object]:
    """A grid of two sizes keeps the shape that the command gives it."""
    settings: dict[str, object] = {"steps": steps} if steps else {}
    if not nx:
        return settings
    own = describe(command, settings)
    names = [size["setting"] for size in own.scaling["sizes"]]
    for name in names[1:] if names[:1] == ["nx"] else []:
        settings[name] = max(1, round(own.settings[name] * nx / own.settings["nx"]))
    return {"nx": nx} | settings


def size_of(description: Description, settings: dict[str, object]) -> Row:
    """The first of the sizes, as a column."""
    for size in description.scaling["sizes"][:1]:
        value = settings.get(size["setting"], description.settings[size["setting"]])
        number = float(str(value).removeprefix(size["prefix"]))
        return {size["setting"]: int(number) if number.is_integer() else number}
    return {}


def shares_of(report: Report) -> dict[str, float]:
    """Those of the time that the figure of merit counts, in the mean over a run's problems."""
    parts = parts_of(report)
    shares = {
        cause: sum(part.shares[cause] / (1 - part.shares[OUTPUT]) for part in parts) / len(parts)
        for cause in (LOSSES if parts else ())
    }
    timed = sum(part.seconds * (1 - part.shares[OUTPUT]) for part in parts)
    waits = [each for each in report["timers"] if each["name"] == "halo wait"]
    counted = [each for each in waits if any(part.holds(each) for part in parts)]
    return shares | {"waiting": sum(each["mean"] for each in counted) / timed} if parts else {}


def losses(efficiency: float, shares: dict[str, float], first: dict[str, float]) -> Row:
    """What each cause takes beyond what it took in the first run. They add up to 1 - efficiency."""
    if not shares or not first:
        return dict.fromkeys(["waiting", *LOSSES.values()])
    lost = {name: shares[cause] - efficiency * first[cause] for cause, name in LOSSES.items()}
    return {"waiting": shares["waiting"], **lost}


def study(
    command: str, ranks: list[int], nx: int | None, steps: int | None, weak: bool, alone: str | None
) -> Iterator[Row]:
    """A row for each count of ranks. `alone` starts one rank, and has {} for the copy's number."""
    if "{}" not in command:
        raise InputError('the command must have {} for the ranks: "mpiexec -n {} squall-weather"')
    fixed = fixed_settings(command.replace("{}", "1"), nx, steps)
    description = describe(command.replace("{}", "1"), fixed)
    merit = description.figure_of_merit
    if not merit:
        raise InputError(f"{description.program} has no figure of merit to scale")

    def settings_for(share: float) -> dict[str, object]:
        return fixed | (grown_settings(description, share)[0] if share != 1 else {})

    def rate_of(report: Report) -> float:
        return float(report["metrics"][merit])

    first, first_shares = 0.0, None
    for count in ranks:
        share = count / (4 if nx else ranks[0]) if weak else 1
        settings = settings_for(share)
        (report,) = reports_of([command.replace("{}", str(count))], description, settings)
        if report["machine"]["ranks"] != count:
            raise InputError(f"the command ran on {report['machine']['ranks']} ranks, not {count}")
        if not rate_of(report) > 0:
            raise InputError("the command has timed no work")
        first = first or rate_of(report) / count
        row: Row = {"ranks": count} | size_of(description, settings)
        row |= {
            merit: rate_of(report),
            "efficiency": rate_of(report) / count / first,
        }
        shares = shares_of(report)
        first_shares = shares if first_shares is None else first_shares
        row |= losses(rate_of(report) / count / first, shares, first_shares)
        if alone:
            copies = [alone.replace("{}", str(number)) for number in range(count)]
            part = settings_for(share / count)
            reports = reports_of(copies, describe(copies[0], part), part)
            row["independent_efficiency"] = min(map(rate_of, reports)) / first
        yield row
