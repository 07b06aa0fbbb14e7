"""How the speed grows with the number of ranks."""

from collections.abc import Iterator

from squall_files.command import Description, grown_settings
from squall_files.runs import Report

from . import InputError
from .runs import describe, reports_of
from .table import Row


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

    first = 0.0
    for count in ranks:
        share = count / (4 if nx else ranks[0]) if weak else 1
        settings = settings_for(share)
        (report,) = reports_of([command.replace("{}", str(count))], description, settings)
        if report["machine"]["ranks"] != count:
            raise InputError(f"the command ran on {report['machine']['ranks']} ranks, not {count}")
        if not rate_of(report) > 0:
            raise InputError("the command has timed no work")
        first = first or rate_of(report) / count
        waiting = sum(timer["mean"] for timer in report["timers"] if timer["name"] == "halo wait")
        seconds = report["metrics"]["seconds"] * report["metrics"].get("repeats", 1)
        row: Row = {"ranks": count} | size_of(description, settings)
        row |= {
            merit: rate_of(report),
            "efficiency": rate_of(report) / count / first,
            "waiting": waiting / seconds,
        }
        if alone:
            copies = [alone.replace("{}", str(number)) for number in range(count)]
            part = settings_for(share / count)
            reports = reports_of(copies, describe(copies[0], part), part)
            row["independent_efficiency"] = min(map(rate_of, reports)) / first
        yield row
