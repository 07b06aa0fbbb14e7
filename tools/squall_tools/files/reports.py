"""Opens a report, and turns whatever is amiss in it into one message."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from .. import SHARE
from . import InputError

LARGEST_REPORT = 1 << 30
SHIPPED = SHARE / "results"
Content = TypeVar("Content")


def find_report(name: str) -> Path:
    """A file, or else the name of a report that came with Squall."""
    shipped = {path.stem: path for path in SHIPPED.glob("*.json")}
    if os.path.lexists(name) or Path(name).suffix or "/" in name:
        return Path(name)
    if name.lower() not in shipped:
        raise InputError(
            f"there is no file {name}; Squall comes with: {', '.join(sorted(shipped))}"
        )
    return shipped[name.lower()]


def read_report(path: Path, interpret: Callable[[dict[str, Any]], Content]) -> Content | None:
    """What `interpret` makes of it, or None for JSON of another kind, such as a baseline."""
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    if path.stat().st_size > LARGEST_REPORT:
        raise InputError(f"{path} is larger than the limit of 1 GiB")
    try:
        report = json.loads(path.read_bytes())
        if not isinstance(report, dict) or "app" not in report:
            return None
        if report["schema"] != 1:
            raise InputError(f"{path} is of a later format than this release reads")
        return interpret(report)
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        ArithmeticError,
    ) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not a whole report: {cause}") from error
