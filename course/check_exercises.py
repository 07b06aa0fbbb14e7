#!/usr/bin/env python3
"""Builds and checks the answers to the course's exercises, each lesson alone.

The exit code is 0 if all that were checked are solved, and 2 if not."""

from __future__ import annotations

import argparse
import fcntl
import json
import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn

BUILD = Path(__file__).resolve().parents[1]  # This file runs as bin/check-exercises in there.
PROJECT_STEPS = (14, 15, 16)
MPI_STEP = 16
# The last step has three ranks, however few the cores. Open MPI starts faster without a network.
MPI_SETTINGS = {
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_ess_singleton_isolated": "1",
    "OMPI_MCA_pml": "ob1",
}


@dataclass
class Outcome:
    lesson: int
    file: str
    state: str  # solved, wrong, missing, does not compile, or timed out
    hint: str = ""
    details: str = ""  # what the compiler or Kokkos said
    seconds: float = 0


def cmake_setting(name: str) -> str:
    cache = os.fsdecode((BUILD / "CMakeCache.txt").read_bytes())
    return str(re.findall(rf"^{name}:\w+=(.*)", cache, re.M)[0])


def lesson_files(course: Path) -> dict[int, str]:
    numbered = {int(path.name.split("_")[0]): path.name for path in course.glob("*/[0-9]*_*.hpp")}
    return dict(sorted(numbered.items())) | dict.fromkeys(PROJECT_STEPS, "project.hpp")


def stage(answer: Path) -> None:
    """Puts the answer where the checker includes it. Errors still name the student's file."""
    name = json.dumps(str(answer), ensure_ascii=False)
    text = os.fsencode(f"#line 1 {name}\n") + answer.read_bytes().removeprefix(b"\xef\xbb\xbf")
    staged = BUILD / "course/answers" / answer.name
    if not staged.exists() or staged.read_bytes() != text:
        staged.write_bytes(text)


def run(
    command: list[str], seconds: float | None = None, threads: int = 1
) -> tuple[int | None, str]:
    """The exit code, which is None if the time ran out, and all that was printed."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        env=MPI_SETTINGS | dict(os.environ) | {"KOKKOS_NUM_THREADS": str(threads)},
        start_new_session=True,
    ) as process:
        try:
            output = process.communicate(timeout=seconds)[0]
            return process.returncode, output
        except subprocess.TimeoutExpired:
            return None, ""
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGTERM)


def check(lesson: int, answer: Path, seed: int, seconds: float) -> tuple[str, str, str]:
    """The state, the hint and the details."""
    if not answer.is_file():
        return "missing", f"there is no file {answer}", ""
    stage(answer)
    target = f"lesson-{answer.stem}"
    code, output = run([cmake_setting("CMAKE_COMMAND"), "--build", str(BUILD), "--target", target])
    if code != 0:
        errors = [line for line in output.splitlines() if re.search(r"\berror\b|undefined", line)]
        return "does not compile", "it does not compile", "\n".join(errors[:5]) or output

    launcher = [cmake_setting("MPIEXEC_EXECUTABLE"), "-n", "3"] if lesson == MPI_STEP else []
    checker = [str(BUILD / "course" / target), str(lesson), str(seed)]
    code, output = run(launcher + checker, seconds, threads=1 if launcher else 4)
    if code is None:
        hint = f"it did not end in {seconds:g} s. Does a loop or a rank wait for ever?"
        return "timed out", hint, ""
    if code == 0 and f"lesson {lesson}: solved" in output:
        return "solved", "", ""
    found = re.search(rf"lesson {lesson}: not yet: (.*)", output)
    if not found:
        return "wrong", "it ended before the check did", output.strip()
    return "wrong", found[1], "\n".join(output[: found.start()].strip().splitlines()[:3])


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        sys.exit(f"check-exercises: {message}")


def read_arguments(course: Path) -> argparse.Namespace:
    parser = Parser(prog="check-exercises", description=__doc__)
    add = parser.add_argument
    add("lessons", nargs="*", type=int, metavar="LESSON", help="a number from 0 to 16 (all)")
    add("--answers", type=Path, metavar="FOLDER", help="where the answers are (course/exercises)")
    add("--seed", type=int, default=1, metavar="N", help="of the random inputs (1)")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for each check to run (60)")
    add("--json", type=Path, metavar="FILE", help="also write the results to this file")
    add("--student", metavar="NAME", help="the name in that file (that of the answers' folder)")
    arguments = parser.parse_args()
    arguments.answers = (arguments.answers or course / "exercises").resolve()
    if not set(arguments.lessons) <= set(lesson_files(course)):
        parser.error(f"the lessons are numbered 0 to {PROJECT_STEPS[-1]}")
    if not arguments.answers.is_dir():
        parser.error(f"--answers: {arguments.answers} is not a folder")
    if not 0 < arguments.timeout < 1e6 or not 0 <= arguments.seed < 2**64:
        parser.error("--timeout must be between 0 and 1e6, and --seed from 0 to 2^64 - 1")
    if arguments.json and (arguments.json.is_dir() or not arguments.json.parent.is_dir()):
        parser.error(f"--json: {arguments.json} cannot be written")
    return arguments


def write_results(arguments: argparse.Namespace, outcomes: list[Outcome]) -> None:
    results = {
        "schema": 1,
        "student": arguments.student or arguments.answers.name,
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "seed": arguments.seed,
        "solved": sum(outcome.state == "solved" for outcome in outcomes),
        "checked": len(outcomes),
        "lessons": [asdict(outcome) for outcome in outcomes],
    }
    arguments.json.write_text(json.dumps(results, indent=2) + "\n")


def main() -> int:
    course = Path(cmake_setting("Squall_SOURCE_DIR")) / "course"
    files = lesson_files(course)
    arguments = read_arguments(course)
    (BUILD / "course/answers").mkdir(exist_ok=True)
    outcomes = []
    with open(BUILD / "course/answers/lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Two runs would build each other's answers.
        for lesson in arguments.lessons or files:
            began = time.monotonic()
            answer = arguments.answers / files[lesson]
            state, hint, details = check(lesson, answer, arguments.seed, arguments.timeout)
            seconds = round(time.monotonic() - began, 2)
            outcomes.append(Outcome(lesson, answer.name, state, hint, details, seconds))
            print(f"lesson {lesson}: " + (f"not yet: {hint}" if hint else "solved"), flush=True)
            for line in details.splitlines():
                print("   ", line)
    if arguments.json:
        write_results(arguments, outcomes)
    return 0 if all(outcome.state == "solved" for outcome in outcomes) else 2


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"check-exercises: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
