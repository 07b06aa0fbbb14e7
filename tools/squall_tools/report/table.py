"""A table with a row for each run."""

from pathlib import Path
from typing import Any

SECTIONS = ["run", "problem", "metrics", "figures", "machine"]


def joined(values: list[Any]) -> str:
    return "; ".join(dict.fromkeys(str(value) for value in values if value != ""))


def row_of(path: Path, report: dict[str, Any]) -> dict[str, object]:
    """Each column is named for its place in the report, as in `metrics.seconds`."""
    failed = [c["name"] for c in report["checks"] if not c["passed"] and not c.get("skipped")]
    row: dict[str, object] = {key: report[key] for key in ("app", "verdict", "digest")}
    row = {"file": str(path), **row, "failed_checks": joined(failed)}
    machine = dict(report["machine"])
    devices = machine.pop("devices")
    for key in ("model", "bus_id", "cores"):
        machine[key] = [device[key] for device in devices]
    figures = {
        f"{figure['name']}.{key}": value
        for figure in report.get("figures", [])
        for key, value in figure.items()
        if key != "name"
    }
    sections = {**report, "machine": machine, "figures": figures}
    for section in SECTIONS:
        for key, value in sections.get(section, {}).items():
            row[f"{section}.{key}"] = joined(value) if isinstance(value, list) else value
    return row


def table(rows: list[dict[str, object]]) -> list[list[object]]:
    """The heading and the rows. A run has an empty cell where only others have a value."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    columns.sort(key=lambda name: SECTIONS.index(name.split(".")[0]) if "." in name else -1)
    return [[*columns], *([row.get(name, "") for name in columns] for row in rows)]
