"""Runs the user's command with files of the study's own, and reads its reports."""

import contextlib
import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..files.command import Description, parse_description
from ..files.reports import read_report
from ..files.runs import Report
from . import InputError


def scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    """It is in the working folder, since ranks on other hosts do not share this one's /tmp."""
    return tempfile.TemporaryDirectory(prefix=".squall-study-", dir=".")


def words_of(command: str, settings: Mapping[str, object]) -> list[str]:
    return [*shlex.split(command), *(f"--{key}={value}" for key, value in settings.items())]


def describe(command: str, settings: Mapping[str, object]) -> Description:
    words = [*words_of(command, settings), "--describe"]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True)
    description = parse_description(os.fsdecode(done.stdout))
    if not description:
        complaint = os.fsdecode(done.stderr).strip().split("\n")[0]
        raise InputError(f"{command} does not describe a run: {complaint or 'it gives no answer'}")
    return description


def reports_of(
    commands: list[str], description: Description, settings: Mapping[str, object]
) -> list[Report]:
    """Run the commands at the same time. No file that their flags or decks name is written."""
    with scratch_folder() as folder, contextlib.ExitStack() as stack:
        started = []
        for number, command in enumerate(commands):
            files = {
                key: Path(folder, f"{number}-{key}") for key in [*description.writes, "report"]
            }
            words = [*words_of(command, {**files, **settings}), "--quiet"]
            environment = dict(os.environ)
            if len(commands) > 1:  # Copies that start at once race to make Open MPI's folder.
                own = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
                environment |= {"OMPI_MCA_orte_tmpdir_base": own, "PRTE_MCA_prte_tmpdir_base": own}
            process = stack.enter_context(
                subprocess.Popen(words, stdin=subprocess.DEVNULL, env=environment)
            )
            stack.callback(process.terminate)
            started.append((shlex.join(words_of(command, settings)), process, files["report"]))
        reports = []
        for shown, process, path in started:
            if process.wait() != 0:
                raise InputError(f"{shown} has failed, with the exit code {process.returncode}")
            report = read_report(path, dict) if path.exists() else None
            if not report or report["metrics"].get("finished") is False:
                raise InputError(f"{shown} has not finished its run")
            reports.append(report)
        return reports
