#!/usr/bin/env python3
"""Builds and checks the answers to the course's exercises, each lesson alone.

The exit code is 0 if all that were checked are solved, and 2 if not."""

from __future__ import annotations

import argparse
import contextlib
import fcntl
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn, TextIO

PREFIX = Path(__file__).resolve().parents[1]  # This file runs as bin/check-exercises in there.
IS_INSTALLED = not (PREFIX / "CMakeCache.txt").exists()
PROJECT_STEPS = (14, 15, 16)
MPI_LESSONS = (16, 19)
# Those have three ranks, however few the cores. Open MPI starts faster without a network.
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


@dataclass
class Course:
    source: Path
    build: Path  # the top of the CMake build
    checkers: Path  # the folder in it that has the checkers

    def setting(self, name: str) -> str:
        cache = os.fsdecode((self.build / "CMakeCache.txt").read_bytes())
        return str(re.findall(rf"^{name}:\w+=(.*)", cache, re.M)[0])

    def files(self) -> dict[int, str]:
        paths = self.source.glob("exercises/[0-9]*_*.hpp")
        numbered = {int(path.name.split("_")[0]): path.name for path in paths}
        return dict(sorted((numbered | dict.fromkeys(PROJECT_STEPS, "project.hpp")).items()))

    def configure(self) -> None:
        if (self.build / "Makefile").exists() or (self.build / "build.ninja").exists():
            return
        if not shutil.which("cmake"):
            sys.exit("check-exercises: cmake was not found; install it, or load its module")
        print(f"building the checks in {self.build}, which is needed only once", file=sys.stderr)
        ninja = ["-G", "Ninja"] if shutil.which("ninja") else []
        code, output = run(
            ["cmake", "--fresh", "-S", str(self.source), "-B", str(self.build), *ninja]
        )
        if code != 0:
            sys.exit(f"{output}check-exercises: CMake could not configure the checks")

    def stage(self, answer: Path) -> None:
        """Puts the answer where the checker includes it. Errors still name the student's file."""
        name = json.dumps(str(answer), ensure_ascii=False)
        text = os.fsencode(f"#line 1 {name}\n") + answer.read_bytes().removeprefix(b"\xef\xbb\xbf")
        staged = self.checkers / "answers" / answer.name
        if not staged.exists() or staged.read_bytes() != text:
            staged.write_bytes(text)


def find_course() -> Course:
    """An installation may be read-only, so its checkers are built in the user's cache."""
    if not IS_INSTALLED:
        course = Course(Path(), PREFIX, PREFIX / "course")
        course.source = Path(course.setting("Squall_SOURCE_DIR")) / "course"
        return course
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    key = hashlib.sha256(os.fsencode(f"{PREFIX} {Path(__file__).stat().st_mtime}")).hexdigest()
    build = cache / "squall" / f"course-{key[:12]}"
    return Course(PREFIX / "share/squall/course", build, build)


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


def check(
    course: Course, lesson: int, answer: Path, seed: int, seconds: float
) -> tuple[str, str, str]:
    """The state, the hint and the details."""
    if not answer.is_file():
        return "missing", f"there is no file {answer}", ""
    course.stage(answer)
    target = f"lesson-{answer.stem}"
    cmake = course.setting("CMAKE_COMMAND")
    code, output = run([cmake, "--build", str(course.build), "--target", target])
    if code != 0:
        errors = [line for line in output.splitlines() if re.search(r"\berror\b|undefined", line)]
        return "does not compile", "it does not compile", "\n".join(errors[:5]) or output

    launcher = [course.setting("MPIEXEC_EXECUTABLE"), "-n", "3"] if lesson in MPI_LESSONS else []
    checker = [str(course.checkers / target), str(lesson), str(seed)]
    code, output = run(launcher + checker, seconds, threads=1 if launcher else 4)
    if code is None:
        hint = f"it did not end in {seconds:g} s. Does a loop or a rank wait for ever?"
        return "timed out", hint, ""
    if code == 0 and f"lesson {lesson}: solved" in output:
        return "solved", "", ""
    found = re.search(rf"lesson {lesson}: not yet: (.*)", output)
    if not found:
        return "wrong", "it ended before the check did", output.strip()
    printed = output[: found.start()].partition("Backtrace:")[0]
    return "wrong", found[1], "\n".join(printed.strip().splitlines()[:3])


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        sys.exit(f"check-exercises: {message}")


def read_arguments(course: Course) -> argparse.Namespace:
    last = max(course.files())
    usual = "this folder" if IS_INSTALLED else "course/exercises"
    parser = Parser(prog="check-exercises", description=__doc__)
    add = parser.add_argument
    add("lessons", nargs="*", type=int, metavar="LESSON", help=f"a number from 0 to {last} (all)")
    add("--answers", type=Path, metavar="FOLDER", help=f"where the answers are ({usual})")
    add("--class", dest="group", type=Path, metavar="FOLDER", help="check each folder in this one")
    add("--seed", type=int, default=1, metavar="N", help="of the random inputs (1)")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for each check to run (60)")
    add("--csv", type=Path, metavar="FILE", help="write a table with a row for each student")
    add("--json", type=Path, metavar="FILE", help="also write one student's results to this file")
    add("--student", metavar="NAME", help="the name in those files (that of the answers' folder)")
    arguments = parser.parse_args()
    if arguments.group and (arguments.answers or arguments.json or arguments.student):
        parser.error("--answers, --json and --student are for one student, and not for --class")
    own = Path() if IS_INSTALLED else course.source / "exercises"
    arguments.answers = (arguments.group or arguments.answers or own).resolve()
    arguments.lessons = list(dict.fromkeys(arguments.lessons or course.files()))
    if not set(arguments.lessons) <= set(course.files()):
        parser.error(f"the lessons are numbered 0 to {last}")
    if not arguments.answers.is_dir():
        parser.error(f"{arguments.answers} is not a folder")
    if not 0 < arguments.timeout < 1e6 or not 0 <= arguments.seed < 2**64:
        parser.error("--timeout must be between 0 and 1e6, and --seed from 0 to 2^64 - 1")
    for path in (path for path in (arguments.json, arguments.csv) if path):
        if path.is_dir() or not os.access(path.parent, os.W_OK) or path.suffix == ".hpp":
            parser.error(f"{path} cannot be written")
    return arguments


def students_of(arguments: argparse.Namespace) -> dict[str, Path]:
    """A student may have handed in the folder `exercises` itself, or what it holds."""
    if not arguments.group:
        return {arguments.student or arguments.answers.name: arguments.answers}
    folders = [each for each in sorted(arguments.answers.iterdir()) if each.is_dir()]
    folders = [each for each in folders if not each.name.startswith((".", "__MACOSX"))]
    if not folders:
        sys.exit(f"check-exercises: {arguments.answers} has no folder of a student")
    inner = {each: sorted(each.glob("**/exercises")) for each in folders}
    return {f.name: f if any(f.glob("*.hpp")) or not inner[f] else inner[f][0] for f in folders}


@contextlib.contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    from squall_tools.files import InputError, replacing

    try:
        with (
            replacing(path) as partial,
            partial.open("w", newline="", encoding="utf-8", errors="replace") as file,
        ):
            yield file
    except InputError as error:
        sys.exit(f"check-exercises: {error}")


def write_table(file: TextIO, lessons: list[int], results: dict[str, list[Outcome]]) -> None:
    from squall_tools.files import spreadsheet

    rows: list[list[object]] = [["student", "solved", *(f"lesson {n}" for n in lessons)]]
    for student, outcomes in results.items():
        states = [outcome.state for outcome in outcomes]
        rows.append([student, states.count("solved"), *states])
    spreadsheet.write_rows(file, rows)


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
    with writing(arguments.json) as file:
        file.write(json.dumps(results, indent=2) + "\n")


def check_student(course: Course, arguments: argparse.Namespace, folder: Path) -> list[Outcome]:
    outcomes = []
    for lesson in arguments.lessons:
        began = time.monotonic()
        answer = folder / course.files()[lesson]
        state, hint, details = check(course, lesson, answer, arguments.seed, arguments.timeout)
        seconds = round(time.monotonic() - began, 2)
        outcomes.append(Outcome(lesson, answer.name, state, hint, details, seconds))
        print(f"lesson {lesson}: " + (f"not yet: {hint}" if hint else "solved"), flush=True)
        for line in details.splitlines():
            print("   ", line)
    return outcomes


def main() -> int:
    sys.dont_write_bytecode = True
    sys.path.append(str(PREFIX / "share/squall/python"))
    course = find_course()
    arguments = read_arguments(course)
    students = students_of(arguments)
    (course.checkers / "answers").mkdir(parents=True, exist_ok=True)
    results = {}
    with open(course.checkers / "answers/lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Two runs would build each other's answers.
        course.configure()
        for student, folder in students.items():
            if arguments.group:
                print(f"== {student!a}" if not student.isprintable() else f"== {student}")
            results[student] = check_student(course, arguments, folder)
    if arguments.json:
        write_results(arguments, *results.values())
    if arguments.csv:
        with writing(arguments.csv) as file:
            write_table(file, arguments.lessons, results)
    elif arguments.group:
        write_table(sys.stdout, arguments.lessons, results)
    states = {outcome.state for outcomes in results.values() for outcome in outcomes}
    return 0 if states == {"solved"} else 2


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"check-exercises: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
