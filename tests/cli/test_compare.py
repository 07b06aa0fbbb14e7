"""squall-report compare and table."""

import copy
import csv
import functools
import json
import operator
import random
import re
import sys
from pathlib import Path

import pytest
from campaigns import sped_up
from conftest import ROOT

SUITE = ROOT / "tests/stored/suite-1-large.json"


def save(name, report):
    Path(name).write_text(json.dumps(report))
    return name


def with_speed(report, rate, spread, repeats=5, **machine):
    """The same run on real hardware, where it has taken another time."""
    changed = copy.deepcopy(report)
    seconds = 24 * 12 * 2 / rate if rate else 0
    changed["metrics"].update(cell_steps_per_second=rate, seconds=seconds, spread=spread)
    changed["metrics"].update(repeats=repeats, samples=repeats)
    changed["machine"]["devices"][0]["bus_id"] = ""  # Only a CPU's cores can drift.
    changed["machine"].update({"virtual": False, "busy_cores": 2, **machine})
    return changed


@pytest.fixture
def weather(squall):
    return squall.report("weather", "--nx", 24, "--steps", 2)


@pytest.mark.parametrize(
    ("rate", "spread", "line"),
    [
        (1.09e6, 0.04, r"1e\+06 \+-3.0% +1.09e\+06 \+-4.0% +1.09 +within the noise of 10%"),
        (1.11e6, 0.04, r"1.11 +B is faster"),
        (0.90e6, 0.04, r"0.900 +B is slower"),
        (2e6, "nan", r"2.00 +the noise is unknown"),
    ],
)
def test_a_difference_is_judged_by_both_spreads(squall, weather, rate, spread, line):
    save("a.json", with_speed(weather, 1e6, 0.03))
    save("b.json", with_speed(weather, rate, spread))
    shown = squall.run("report", "compare", "a.json", "b.json").stdout
    assert re.search(line, shown) and "The software is the same" in shown


def test_a_regression_in_any_figure_exits_with_5(squall):
    slower = sped_up(json.loads(SUITE.read_text()), 0.8, only="weather")
    slower["machine"]["kokkos"] = "9.9"
    Path("b.json").write_bytes(
        b"\xef\xbb\xbf" + json.dumps(slower, indent=1).encode().replace(b"\n", b"\r\n")
    )
    squall.run("report", "compare", SUITE, "b.json", "--fail-below", 0.79)
    done = squall.run("report", "compare", SUITE, "b.json", "--fail-below", 0.85, code=5)
    assert done.stderr == "squall-report: B / A is below 0.85 for weather (0.8)\n"
    assert re.search(r"software differs in:\n +kokkos +A: .*\n +B: 9.9\n", done.stdout)
    assert "--fail-below" in squall.refusal("report", "compare", "a", "b", "--fail-below", "nan")


def gate(squall, a, b, code):
    words = ["compare", save("a.json", a), save("b.json", b), "--fail-below", 0.9]
    return squall.run("report", *words, code=code).stderr


def test_the_gate_names_the_repeats_that_settle_a_doubt(squall, weather):
    def pair(repeats):
        return (with_speed(weather, rate, 0.1, repeats) for rate in (1e6, 0.8e6))

    needed = int(re.search(r"about (\d+) repeats", gate(squall, *pair(5), code=1))[1])
    assert needed == 29  # 5 (2 sqrt(2) 0.1 / ln(0.9 / 0.8))^2, rounded up
    gate(squall, *pair(needed - 1), code=1)
    gate(squall, *pair(needed), code=5)


@pytest.mark.parametrize(
    ("rate", "spread", "machine", "code"),
    [
        (0.95e6, 0.05, {}, 0),
        (0.95e6, 0.3, {}, 1),
        (0.5e6, "nan", {}, 1),
        (0.7e6, 0.01, {}, 5),
        (0.7e6, 0.01, {"virtual": True}, 1),
        (0.4e6, 0.01, {"virtual": True}, 5),
        (0.7e6, 0.01, {"virtual": True, "busy_cores": 1.3}, 5),
    ],
)
def test_the_gate_fails_only_beyond_the_noise(squall, weather, rate, spread, machine, code):
    gate(squall, with_speed(weather, 1e6, 0.01), with_speed(weather, rate, spread, **machine), code)


def test_a_number_is_the_same_setting_however_it_is_spelt(squall, weather):
    def spelt(name, **settings):
        return save(name, {**weather, "problem": weather["problem"] | settings})

    a = spelt("a.json", wind=1, bubble="3,10000,-0.5", generate="rmat:10")
    b = spelt("b.json", wind=1.0, bubble="3.0,1e4,-0.50", generate="rmat:10.0")
    squall.run("report", "compare", a, b)
    c = spelt("c.json", wind=1, bubble="3,10000,-0.5", generate="rmat:10.1")
    assert "generate is rmat:10 in A" in squall.refusal("report", "compare", a, c)


def test_two_versions_of_the_suite_share_four_problems_but_no_score(squall):
    old = ROOT / "tests/stored/suite-1.json"
    rows = re.findall(
        r"^(\w+) .*\+-", squall.run("report", "compare", old, "cpu-small").stdout, re.M
    )
    assert rows == ["spmv", "cg", "weather", "sum"]
    assert re.search(r"^score ", squall.run("report", "compare", old, old).stdout, re.M)
    assert "size is" in squall.refusal("report", "compare", old, "cpu-medium")


def test_other_kernels_ranks_and_folders_are_the_same_problem(squall):
    save("a.json", squall.report("spmv", "spmv-file", "--kernels", "reference", "--repeats", 2))
    Path("laplacian.mtx").write_text((ROOT / "inputs/laplacian.mtx").read_text())
    save("b.json", squall.report("spmv", "--matrix", "laplacian.mtx", "--repeats", 3, ranks=2))
    shown = squall.run("report", "compare", "a.json", "b.json").stdout
    assert re.search(r"ranks +A: 1\n +B: 2", shown) and re.search(r"kernels +A: reference", shown)


def test_every_difference_is_named_and_the_digest_first(squall, weather):
    save("a.json", weather)
    flags = ["--nx=24", "--steps", 2, "--loopback", "--kernels", "reference", "--output", "o.nc"]
    other = squall.report("weather", *flags)
    other["machine"]["devices"][0]["cores"] = "77"
    shown = squall.run("report", "compare", "a.json", save("b.json", other)).stdout
    digests = f"The digests differ, so the results do too: {weather['digest']} in A"
    assert 0 < shown.find(digests) < shown.find("B / A")
    assert re.search(r"loopback +A: False\n +B: True", shown) and "B: 77" in shown
    assert "command of B has: --loopback --kernels reference --output o.nc\n" in shown
    assert "command of A" not in shown
    assert digests in squall.run("report", "explain", "a.json", "b.json").stdout
    same = squall.run("report", "compare", "a.json", "a.json").stdout
    assert f"Both have the digest {weather['digest']}" in same and "digests differ" not in same


def places_in(value, path=()):
    """Those of all its parts. Of a list it takes only the first item."""
    parts = value.items() if isinstance(value, dict) else []
    for key, part in enumerate(value[:1]) if isinstance(value, list) else parts:
        yield (*path, key)
        yield from places_in(part, (*path, key))


@pytest.mark.parametrize("source", ["weather", SUITE, ROOT / "tests/stored/accept-1.json"])
def test_no_damaged_value_in_a_report_gives_a_traceback(
    squall, weather, tools, monkeypatch, source
):
    from squall_tools.report.__main__ import main

    whole = weather if source == "weather" else json.loads(source.read_text())
    save("whole.json", whole)
    draw = random.Random(33)
    for *path, last in places_in(whole):
        for value in (None, draw.choice(["word", [], {}, -1, 0, True, "nan", 1e308])):
            damaged = copy.deepcopy(whole)
            functools.reduce(operator.getitem, path, damaged)[last] = value
            save("r.json", damaged)
            for command in ("explain", "trend", "compare", "verify", "table"):
                for others in [["whole.json"]] + [[]] * (command == "explain"):
                    monkeypatch.setattr(sys, "argv", ["squall-report", command, *others, "r.json"])
                    assert main() in (0, 1), (path, last, value)


@pytest.mark.parametrize("command", ["explain", "trend"])
def test_a_report_without_its_samples_is_not_whole(squall, weather, command):
    weather["metrics"]["samples"] = None
    assert "r.json is not a whole report" in squall.refusal(
        "report", command, save("r.json", weather)
    )


def test_unlike_wrong_and_damaged_reports_are_refused(squall, weather):
    save("a.json", weather)
    Path("cut.json").write_text(json.dumps(weather)[:-9])
    for other, cause in [
        (save("1.json", squall.report("weather", "--nx", 24, "--steps", 3)), "time is"),
        (save("2.json", {**weather, "problem": {**weather["problem"], "walls": "x"}}), "walls is"),
        (save("3.json", {**weather, "verdict": "wrong"}), "verdict is wrong"),
        (save("4.json", with_speed(weather, 0, 0)), "timed no work"),
        (save("5.json", {**weather, "schema": 2}), "later format"),
        (save("6.json", {**weather, "machine": []}), "not a whole report"),
        (ROOT / "tests/stored/baseline-1.json", "not a report of a run"),
        ("cut.json", "not a whole report"),
        ("h100-small", "A is of squall-weather, and B of squall-suite"),
        ("h100", "Squall comes with: "),
    ]:
        assert cause in squall.refusal("report", "compare", "a.json", other)
    assert "size is" in squall.refusal("report", "compare", "h100-small", "h100-large")


@pytest.mark.parametrize("old", ["tests/stored/accept-1.json", "course/h100/spmv-reference.json"])
def test_reports_of_release_0_1_compare(squall, old):
    shown = squall.run("report", "compare", ROOT / old, ROOT / old, "--fail-below", 1).stdout
    assert "1.00   the noise is unknown" in shown


def test_the_table_has_every_value_and_keeps_text_as_text(squall, weather):
    texts = ["=1+1", "@x", " -2", "\t1", "12345678e1234567", "0-1", "4.7", "TRUE"]
    plain = ['a, "b"\nc', "4.7.01", "caf\u00e9", "2026-01-02T03:04:05Z"]
    weather["problem"].update({f"text{n}": text for n, text in enumerate(texts + plain)})
    weather["metrics"]["negative"] = -1.5
    files = [save("=w.json", weather), SUITE, ROOT / "tests/stored/baseline-1.json"]
    assert "left out" in squall.run("report", "table", *files, "--csv", "t.csv").stderr
    with open("t.csv", newline="", encoding="utf-8") as file:
        first, second = csv.DictReader(file)

    for row, report in ((first, weather), (second, json.loads(SUITE.read_text()))):
        for section in ("run", "problem", "metrics", "machine"):
            for key, value in report[section].items():
                if not isinstance(value, list):
                    assert row[f"{section}.{key}"] in (str(value), f"'{value}")
        assert row["machine.model"] == report["machine"]["devices"][0]["model"]
    cells = [first[f"problem.text{n}"] for n in range(len(texts + plain))]
    assert cells == [f"'{text}" for text in texts] + plain
    assert (first["file"], first["metrics.negative"], first["metrics.score"]) == (
        "'=w.json",
        "-1.5",
        "",
    )
    assert float(second["figures.cg.rate"]) > 0
    assert "it is a report" in squall.refusal("report", "table", "--csv", "=w.json", SUITE)
