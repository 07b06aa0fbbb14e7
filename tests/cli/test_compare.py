"""squall-report compare and table."""

import copy
import csv
import json
import re
from pathlib import Path

import pytest
from conftest import ROOT

SUITE = ROOT / "results/h100-small.json"


def save(name, report):
    Path(name).write_text(json.dumps(report))
    return name


def with_speed(report, rate, spread):
    changed = copy.deepcopy(report)
    changed["metrics"].update(cell_steps_per_second=rate, spread=spread)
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
    slower = json.loads(SUITE.read_text())
    slower["figures"][2]["rate"] *= 0.8
    slower["machine"]["kokkos"] = "9.9"
    Path("b.json").write_bytes(
        b"\xef\xbb\xbf" + json.dumps(slower, indent=1).encode().replace(b"\n", b"\r\n")
    )
    squall.run("report", "compare", "h100-small", "b.json", "--fail-below", 0.79)
    done = squall.run("report", "compare", "h100-small", "b.json", "--fail-below", 0.81, code=5)
    assert done.stderr == "squall-report: B / A is below 0.81 for weather (0.8)\n"
    assert re.search(r"software differs in:\n +kokkos +A: .*\n +B: 9.9\n$", done.stdout)
    assert "--fail-below" in squall.refusal("report", "compare", "a", "b", "--fail-below", "nan")


def test_other_kernels_ranks_and_folders_are_the_same_problem(squall):
    save("a.json", squall.report("spmv", "spmv-file", "--kernels", "reference", "--repeats", 2))
    Path("laplacian.mtx").write_text((ROOT / "inputs/laplacian.mtx").read_text())
    save("b.json", squall.report("spmv", "--matrix", "laplacian.mtx", "--repeats", 3, ranks=2))
    shown = squall.run("report", "compare", "a.json", "b.json").stdout
    assert re.search(r"ranks +A: 1\n +B: 2", shown) and re.search(r"kernels +A: reference", shown)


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
