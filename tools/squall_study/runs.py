"""Runs the user's command, and reads its reports."""

import contextlib
import json
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from . import InputError

Report = dict[str, Any]


def scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    """It is in the working folder, since ranks on other hosts do not share this one's /tmp."""
    return tempfile.TemporaryDirectory(prefix=".squall-study-", dir=".")


def reports_of(commands: list[str], *flags: object, must_finish: bool = True) -> list[Report]:
    """Run the commands at the same time, each with these flags after it."""
    with scratch_folder() as folder, contextlib.ExitStack() as stack:
        started = []
        for number, command in enumerate(commands):
            path = Path(folder, f"{number}.json")
            words = [*shlex.split(command), *map(str, flags), "--quiet", "--report", str(path)]
            process = stack.enter_context(subprocess.Popen(words, stdin=subprocess.DEVNULL))
            stack.callback(process.terminate)
            started.append((words, process, path))
        reports = []
        for words, process, path in started:
            shown = shlex.join(words[:-3])
            if process.wait() != 0:
                raise InputError(f"{shown} has failed, with the exit code {process.returncode}")
            report = json.loads(path.read_text()) if path.exists() else {}
            far_enough = report.get("metrics", {}).get("finished") or not must_finish
            if report.get("app") != "weather" or not far_enough:
                raise InputError(f"{shown} has not finished a run of squall-weather")
            reports.append(report)
        return reports


def report_of(command: str, *flags: object) -> Report:
    return reports_of([command], *flags)[0]
