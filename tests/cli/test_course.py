"""The course's checker, as students and instructors use it."""

import csv
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BIN, ROOT
from course_mistakes import MISTAKES

pytestmark = pytest.mark.usefixtures("squall")
SOLUTIONS = ROOT / "course/solutions"


@pytest.fixture(scope="module", autouse=True)
def installed(tmp_path_factory):
    """All is tried as a student on a cluster has it: installed, and with a cache of their own."""
    prefix = tmp_path_factory.mktemp("module")
    cmake = os.environ.get("SQUALL_CMAKE", "cmake")
    subprocess.run([cmake, "--install", BIN.parent, "--prefix", prefix], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{prefix}/bin{os.pathsep}{os.environ['PATH']}")
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield prefix / "share/squall/course"


def check(*arguments, code=2, program="check-exercises"):
    command = [program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=1200)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def results(*arguments, **options):
    check(*arguments, "--json", "results.json", **options)
    return json.loads(Path("results.json").read_text())


def hand_in(lesson, changes):
    """Writes the lesson's solution, with these changes, into the current folder."""
    (solution,) = SOLUTIONS.glob(f"{lesson}_*" if lesson not in (14, 15, 16) else "project.hpp")
    text = solution.read_text()
    for old, new in changes.items():
        text, count = re.subn(r"\s+".join(map(re.escape, old.split())), new, text)
        assert count == 1, old
    Path(solution.name).write_text(text)
    return Path(solution.name)


def test_no_exercise_passes_untouched(installed):
    shutil.copytree(installed / "exercises", ".", dirs_exist_ok=True)
    found = results()
    assert [lesson["lesson"] for lesson in found["lessons"]] == list(MISTAKES) == list(range(24))
    assert {lesson["state"] for lesson in found["lessons"]} == {"wrong"}
    assert (found["solved"], found["checked"]) == (0, 24)
    # The serial solver is right, and lacks only what the steps ask for.
    assert "not yet in Kokkos::Views" in found["lessons"][14]["hint"]


@pytest.mark.parametrize(("lesson", "name"), [(n, name) for n in MISTAKES for name in MISTAKES[n]])
def test_a_wrong_answer_is_rejected_with_its_hint(lesson, name):
    hint, changes = MISTAKES[lesson][name]
    hand_in(lesson, changes)
    assert re.search(f"^lesson {lesson}: not yet: .*{hint}", check(lesson), re.M)


def test_the_solutions_pass_with_other_seeds(installed):
    for seed in 2, 3:
        for lesson in range(24):
            subprocess.run([BIN / "check-solutions", str(lesson), str(seed)], check=True)
    check(*range(17, 24), "--answers", installed / "solutions", code=0)


def test_a_checkout_checks_its_own_exercises():
    assert "waits least" in check(20, program=BIN / "check-exercises")


def test_a_class_gets_one_table(installed):
    shutil.copytree(installed / "solutions", "class/=Ada/course/exercises")
    Path("class/Bo, Jr").mkdir()
    shutil.copy(installed / "exercises/20_profiles.hpp", "class/Bo, Jr")
    check(20, 5, "--class", "class", "--csv", "marks.csv")
    assert list(csv.reader(Path("marks.csv").read_text().splitlines())) == [
        ["student", "solved", "lesson 20", "lesson 5"],
        ["'=Ada", "2", "solved", "solved"],
        ["Bo, Jr", "0", "wrong", "missing"],
    ]


def test_one_bad_answer_does_not_hold_up_the_others(monkeypatch):
    folder = Path('Zoë "Z" O\'Neil')
    folder.mkdir()
    monkeypatch.chdir(folder)
    hand_in(5, {"std::max": "maximum"})
    hand_in(8, {"edges();": "for (volatile bool on = true; on;) {} edges();"})
    saved_on_windows = hand_in(7, {})
    saved_on_windows.write_text(saved_on_windows.read_text(), "utf-8-sig", newline="\r\n")

    found = results(5, 6, 7, "--answers", ".", "--seed", 7)
    assert (found["student"], found["seed"], found["solved"]) == (folder.name, 7, 1)
    broken, missing, solved = found["lessons"]
    assert (missing["state"], solved["state"]) == ("missing", "solved")
    assert broken["state"] == "does not compile"
    assert re.search(r"O'Neil/5_roofline.hpp\W10\b.*maximum", broken["details"])
    assert results(8, "--answers", ".", "--timeout", 1)["lessons"][0]["state"] == "timed out"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([24], "0 to 23"),
        (["--class", "."], "no folder of a student"),
        (["--answers", "nowhere"], "not a folder"),
        (["--json", "nowhere/results.json"], "cannot be written"),
        (["--timeout", "nan"], "--timeout"),
    ],
)
def test_bad_arguments_get_one_message(arguments, cause):
    (line,) = check(*arguments, code=1).splitlines()
    assert line.startswith("check-exercises: ") and cause in line


def test_the_projects_solver_has_the_same_bits_on_any_ranks(squall):
    flags = "project-solution", "--nx", 50, "--steps", 5
    one, three = squall.report(*flags), squall.report(*flags, ranks=3)
    assert one["verdict"] == three["verdict"] == "pass"
    assert one["digest"] == three["digest"]
