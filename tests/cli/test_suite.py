"""The suite's real problems, and the spread that every program reports."""

import json
import math
import os
import re
from pathlib import Path

import pytest
from conftest import ROOT, checks


def expect_a_whole_score(report):
    figures = [figure for figure in report["figures"] if figure.get("in_score", True)]
    names = {"weather", "sum", "spmv", "cg", *["storm"] * (report["problem"]["version"] - 1)}
    assert report["verdict"] == "pass" and all(check["passed"] for check in report["checks"])
    assert {figure["name"] for figure in figures} == names
    mean = math.prod(figure["rate"] for figure in figures) ** (1 / len(names))
    assert report["metrics"]["score"] == pytest.approx(mean / 1e9)
    assert all(figure["share_of_limit"] > 0 for figure in figures)


def expect_no_fault_but_those_of_a_test(squall):
    faults = re.findall("fault: (.*)", squall.run("report", "verify", "report.json", code=1).stdout)
    assert "of the 15 rounds" in faults[0]
    assert all("more threads" in fault or "share the GPU" in fault for fault in faults[1:])


def test_one_rank_has_the_problems_and_the_digest_of_the_shipped_reports(squall):
    report = squall.report("suite", "--repeats", 2)
    expect_a_whole_score(report)
    expect_no_fault_but_those_of_a_test(squall)
    assert report["digest"] == json.loads((ROOT / "results/cpu-small.json").read_text())["digest"]
    outside = [figure["name"] for figure in report["figures"] if not figure["in_score"]]
    assert outside == ["ice", "parcels", "output"] and os.listdir() == ["report.json"]
    assert "storm" in squall.run("report", "compare", "cpu-small", "report.json").stdout
    assert "did you mean small?" in squall.refusal("suite", "--size", "smal", ranks=2)


def test_eight_ranks_share_the_problems_of_one(squall):
    report = squall.report("suite", "--repeats", 1, "--scaling", "strong", ranks=8)
    expect_a_whole_score(report)
    expect_no_fault_but_those_of_a_test(squall)
    alone = json.loads((ROOT / "tests/stored/suite-2.json").read_text())
    figures = {figure["name"]: figure for figure in report["figures"]}
    for theirs in alone["figures"]:
        ours = figures[theirs["name"]]
        assert ours["amount"] == theirs["amount"]
        assert ours["digest"] == theirs["digest"] or ours["name"] in ("spmv", "cg")
    assert not report["scaling"]["by_itself"]
    assert "scaling is weak" in squall.refusal("report", "compare", "cpu-small", "report.json")


@pytest.mark.parametrize("path", sorted(ROOT.glob("results/*.json")), ids=lambda path: path.stem)
def test_a_shipped_report_is_a_run_by_the_rules(squall, path):
    report = json.loads(path.read_text())
    expect_a_whole_score(report)
    assert report["metrics"]["samples"] == 15 and path.stem.endswith(report["problem"]["size"])
    assert ": a valid result" in squall.run("report", "verify", path.stem).stdout


@pytest.mark.parametrize(
    "command",
    [
        ["weather", "--nx", 24, "--steps", 40],
        ["squaresum", "--n", 1000],
        ["spmv", "--generate", "stencil7:4"],
        ["spmv", "--generate", "poisson7:4", "--solve", "cg"],
    ],
)
def test_every_report_has_a_spread_a_date_and_its_operations(squall, command):
    report = squall.report(*command, "--repeats", 4)
    metrics = report["metrics"]
    assert metrics["repeats"] == metrics["samples"] == 4 and metrics["spread"] >= 0
    assert metrics["launches"] >= 1
    assert metrics["flops_per_second"] > 0 and report["run"]["date"].startswith("20")


def test_repeats_of_the_weather_change_neither_its_answer_nor_its_files(squall):
    flags = ["--nx", 24, "--steps", 6, "--output-every", 5]
    once = squall.report("weather", *flags, "--output", "1.nc")
    thrice = squall.report("weather", *flags, "--output", "3.nc", "--repeats", 3, ranks=2)
    assert once["digest"] == thrice["digest"] and checks(thrice)["repeats"]["passed"]
    assert Path("1.nc").read_bytes() == Path("3.nc").read_bytes()
    metrics = thrice["metrics"]
    assert metrics["cell_steps_per_second"] * metrics["seconds"] == pytest.approx(24 * 12 * 6)
    assert "whole runs" in squall.refusal("weather", "--repeats", 2, "--wall-time", 9)
