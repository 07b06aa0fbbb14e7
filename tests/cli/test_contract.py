"""Contracts: their file, a draft, a run that is held to one, and the sign-off."""

import json
import os
import random
import re
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from browser import in_browser, on_paper, printed_sheets
from campaigns import PLAIN, write_run, write_suite_run
from conftest import ROOT, checks, failed_checks

sys.path.insert(0, str(ROOT / "tools"))
from squall_tools.report import InputError  # noqa: E402
from squall_tools.report.contract import read_contract  # noqa: E402
from squall_tools.report.quantities import QUANTITIES  # noqa: E402

EXAMPLE = (ROOT / "inputs/example-contract.toml").read_text()
FOUR = {f"n{n}": {} for n in range(1, 5)}


def sign_off(squall, contract, *flags, code=0):
    """Each clause's result and line, by its name."""
    Path("c.toml").write_text(contract)
    files = sorted(Path().glob("*.json"))
    if "--nodes" not in flags:
        hosts = {h for file in files for h in json.loads(file.read_text())["machine"]["hosts"]}
        flags = (*flags, "--nodes", ",".join(hosts))
    lines = squall.run("report", "sign-off", "c.toml", *files, *flags, code=code).stdout
    return {
        name: (result, rest)
        for result, name, rest in re.findall(r"^(\w+) +(.*?): (promised.*)", lines, re.M)
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[node]\ncopy_gb_per_sec = 1", "did you mean copy_gb_per_s?"),
        ("[links]\ncopy_gb_per_s = 1", "unknown key"),
        ("[nodes]\ncores = 1", "did you mean node?"),
        ("[node]\ncores = '64'", "must be a number"),
        ("[node]\ncores = true", "must be a number"),
        ("[node]\ncores = nan", "must be a number"),
        ("[node]\ncores = 1\nCORES = 2", "given twice"),
        ("[node]\ngpu = '-'", "no word"),
        ("[node]\ndriver = 580.1", "quoted text"),
        ("[node]\ncores = 1\n[node.a]\ngpus = 1", "both keys and kinds"),
        ("[[node]]\ncores = 1", "must be a table"),
        ("[node]\nhosts = ['n[1-4]']", "no ranges"),
        ("[storage]\nranks = 1.5", "whole number"),
        ("[suite]\nscore = 9", "needs its size"),
        ("[suite]\nscaling = 'wide'", "choose from"),
        ("require = ['eec']", "choose from"),
        ("require = 'ecc'", "must be a list"),
        ("nodes_percent = 101", "at most 100"),
        ("nodes_percent = 0.98", "write 98"),
        ("", "promises nothing"),
        ("format = 1\nlevel = 'full'\nrequire = []\n[node]", "promises nothing"),
        ("node.driver = '< 600'", 'as in ">= 570"'),
        ("node.driver = '570+'", 'as in ">= 570"'),
        ("node.gpu = '>= H100'", "no comparison"),
        ("node.adapters = 0", "above 0"),
        ("node.earlier_remapped_rows = -1", "must be a number"),
        ("format = 2\nnew = 1", "later than this release"),
        ("level = full", "not valid TOML"),
        ("[=node]", "not valid TOML"),
        ("a." * 5000 + "a = 1", "dots"),
    ],
    ids=lambda each: each[:30],
)
def test_both_programs_refuse_a_flawed_contract(squall, tools, text, cause):
    Path("c.toml").write_text(text)
    assert cause in squall.refusal("accept", "--contract", "c.toml", "--describe")
    with pytest.raises(InputError, match=re.escape(cause)):
        read_contract(Path("c.toml"))


def test_the_example_reads_the_same_however_it_is_saved(squall, tools):
    shouted = re.sub(r"(?m)^\w+", lambda key: key[0].upper().replace("_", "-"), EXAMPLE)
    Path("c.toml").write_bytes(("\ufeff\n" + shouted.replace("\n", "\r\n\r\n")).encode())
    contract = read_contract(Path("c.toml"))
    clean = read_contract(ROOT / "inputs/example-contract.toml")
    assert contract == replace(clean, path=Path("c.toml")) and len(contract.clauses) == 34

    report = squall.report("accept", "--contract", "c.toml", code=1)
    promised = {clause.name: clause.promise for clause in contract.clauses}
    assert len(report["clauses"]) >= 17
    assert all(promised[row["clause"]] == row["promised"] for row in report["clauses"])


def test_the_manual_names_every_key():
    page = (ROOT / "docs/contracts.md").read_text()
    assert [q.key for q in QUANTITIES.values() if q.key and f"`{q.key}`" not in page] == []


def test_a_run_is_held_to_a_drafted_contract(squall):
    trusted = squall.report("accept", "--duration", 0.1)
    squall.run("report", "contract", "report.json", "--margin", 99.9, "--output", "c.toml")
    drafted = Path("c.toml").read_text()
    assert tomllib.loads(drafted)["node"]["cores"] == trusted["inventory"][0]["cores"]

    flags = ["--duration", 0.1, "--contract", "c.toml", "--html", "p.html"]
    report = squall.report("accept", *flags)
    assert {row["result"] for row in report["clauses"]} == {"met"}
    merged = squall.run("report", "merge", "report.json").stdout
    assert all(f"{each['subject']} in 1 of 1" in merged for each in report["not_judged"])
    results = sign_off(squall, drafted)
    assert set(results) == {"every node", *(row["clause"] for row in report["clauses"])}

    missed = "[node]\ncopy_gb_per_s = 1e6\ncores = 1"
    Path("c.toml").write_text(missed)
    report = squall.report("accept", *flags, code=5)
    assert failed_checks(report) == {"contract"}
    assert "not at least 1000000 GB/s (node.copy_gb_per_s)" in report["suspects"][0]["reason"]
    results = sign_off(squall, missed, code=5)
    assert [name for name in results if results[name][0] != "met"] == ["node.copy_gb_per_s"]

    text, cut = on_paper("p.html")
    assert cut == 0 and "at least 1000000 GB/s (contract)" in text and report["headline"] in text
    assert not re.search(r"\de[+-]\d\d\b|_per_second", text.split("\nRun\n")[0])


def test_ecc_can_be_required(squall):
    Path("c.toml").write_text('require = ["ecc"]')
    counted = not checks(squall.report("accept"))["ecc"].get("skipped")
    report = squall.report("accept", "--contract", "c.toml", code=0 if counted else 1)
    assert failed_checks(report) == (set() if counted else {"contract_checked"})
    results = sign_off(squall, 'require = ["ecc"]', code=0 if counted else 1)
    assert (results["every node"][0], results["require.ecc"][0]) == (
        "met",
        "met" if counted else "untested",
    )


def test_a_draft_holds_only_what_every_run_meets(squall):
    files = [
        write_run(
            "a", {"g1": {}, "g2": {"speed": 0.9}}, metrics={"all_reduce_latency_seconds": 6e-6}
        ),
        write_run(
            "b",
            {"c1": PLAIN, "c2": PLAIN},
            duration=600,
            metrics={"bisection_bytes_per_second": 1e9},
        ),
        write_suite_run("s", ["g1", "g2"], 1000),
    ]
    Path("c.toml").write_text("# signed")
    squall.run("report", "contract", *files, "--margin", 25, "--output", "c.toml")
    assert Path("c.toml.earlier").read_text() == "# signed"
    drafted = tomllib.loads(text := Path("c.toml").read_text())
    assert sorted(kind["copy_gb_per_s"] for kind in drafted["node"].values()) == [1350, 1500]
    assert drafted["collectives"] == {"ranks": 2, "nodes": 2, "all_reduce_latency_us": 8}
    assert drafted["suite"] == {
        "version": 1,
        "size": "large",
        "scaling": "weak",
        "ranks": 8,
        "nodes": 2,
        "score": 750,
    }
    assert (drafted["soak_minutes"], drafted["require"]) == (10, ["ecc"])
    assert "bisection_gb_per_s" not in drafted["links"]
    assert {result for result, _ in sign_off(squall, text).values()} == {"met"}


def test_a_draft_without_a_margin_is_met_by_its_own_runs(squall):
    choose = random.Random(1)
    for n in range(6):
        hosts = {
            f"n{n}-{k}": {
                "speed": choose.random(),
                "memory_bytes": choose.randrange(1 << 36, 1 << 40),
                **choose.choice([{}, PLAIN]),
            }
            for k in range(8)
        }
        write_run(f"job{n}", hosts, metrics={"all_reduce_latency_seconds": choose.random()})
    text = squall.run("report", "contract", *Path().glob("*.json"), "--margin", 0).stdout
    assert {result for result, _ in sign_off(squall, text).values()} == {"met"}


@pytest.mark.parametrize(
    ("other", "cause"),
    [({"injected": True}, "cannot be trusted"), ({"level": "quick"}, "different levels")],
)
def test_runs_that_cannot_be_trusted_give_no_draft(squall, other, cause):
    files = [write_run("a", FOUR), write_run("b", FOUR, **other)]
    assert cause in squall.refusal("report", "contract", *files, "--output", "c.toml")
    assert not Path("c.toml").exists()


@pytest.mark.parametrize(
    ("percent", "nodes", "code"),
    [
        (100, "n[1-3]", 0),
        (100, "n[1-4]", 5),
        (75, "n[1-4]", 0),
        (75, "n[1-5]", 1),
        (81, "n[1-5]", 5),
        (100, "n[1-3,9]", 1),
    ],
)
def test_a_clause_must_be_met_on_the_contracts_share_of_the_nodes(squall, percent, nodes, code):
    write_run("a", FOUR | {"n4": {"speed": 0.5}})
    contract = f"nodes_percent = {percent}\nnode.copy_gb_per_s = 1500"
    result, line = sign_off(squall, contract, "--nodes", nodes, code=code)["node.copy_gb_per_s"]
    assert result == {0: "met", 5: "missed", 1: "untested"}[code]
    assert line.startswith("promised at least 1500 GB/s; measured ") and "met on 3 of" in line


@pytest.mark.parametrize(
    "contract",
    [
        "require = ['pcie']",
        "soak_minutes = 61",
        "level = 'quick'\nnode.copy_gb_per_s = 1",
        "storage.write_gb_per_s = 1",
        "collectives = {ranks = 8, all_reduce_latency_us = 9}",
        "node = {count = 5, gpus = 4}",
        "node.gpu = {gpus = 4}\nnode.cpu = {cores = 1}",
        "node = {hosts = ['n1'], count = 1}",
        "suite = {size = 'large', nodes = 4, score = 1, version = 1}",
        "suite = {size = 'large', nodes = 1, score = 1, version = 2}",
        "suite = {size = 'large', nodes = 1, score = 1, scaling = 'strong', version = 1}",
    ],
)
def test_what_no_run_has_checked_is_not_signed(squall, contract):
    write_run("a", FOUR, metrics={"write_bytes_per_second": 5e9})  # of the page cache
    write_run("drill", FOUR, injected=True, duration=9999, level="quick")
    write_suite_run("s", ["n1"], 1000)
    assert "untested" in {result for result, _ in sign_off(squall, contract, code=1).values()}


def test_a_failure_or_a_low_score_stands_until_it_is_repeated(squall):
    write_run("a", FOUR | {"n2": {"failed": "ecc"}})
    write_run("b", {"n2": {}}, day=2)
    write_suite_run("s", list(FOUR), 900)
    write_suite_run("t", list(FOUR), 1100, day=2)
    contract = "require = ['ecc']\nsuite = {version = 1, size = 'large', ranks = 16, score = 1000}"
    results = sign_off(squall, contract, "--every-failure", code=5)
    assert [result for result, _ in results.values()] == ["missed"] * 3
    assert results["every node"][1].endswith("missed on n2")
    assert "measured 1100" in sign_off(squall, contract)["suite.score"][1]
    write_suite_run("u", list(FOUR), 950, day=3)
    assert "measured 950 to 1100" in sign_off(squall, contract, code=5)["suite.score"][1]


def test_a_node_that_has_lost_a_part_stays_in_its_kind(squall):
    write_run("a", {"g1": {}, "g2": {"gpus": 3}, "g3": {"memory_bytes": 470 << 30}, "c1": PLAIN})
    contract = "node.cpu.memory_gib = 250\nnode.gpu = {gpus = 4, memory_gib = 490}"
    results = sign_off(squall, contract, code=5)
    assert results["node.cpu.memory_gib"][1].endswith("met on 1 of 1 nodes")
    assert results["node.gpu.gpus"][1].endswith("missed on g2")
    assert results["node.gpu.memory_gib"][1].endswith("missed on g3")


def test_a_sign_off_without_the_judge_says_what_is_missing(squall, tools, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="squall-judge was not found"):
        read_contract(ROOT / "inputs/example-contract.toml")


def test_a_sign_off_prints_in_an_ascii_locale(squall):
    Path("c.toml").write_text("node.count = 4\ncollectives.all_reduce_latency_us = 9")
    plain = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = squall.run("report", "sign-off", "c.toml", write_run("a", FOUR), env=plain)
    assert done.stdout.endswith("verdict: met\n")


def test_the_page_can_be_printed_and_signed(squall):
    write_run("a", FOUR | {"n4": {"speed": 0.5}})
    contract = "title = '<b>Phase @DATE@'\nnode.'<i>'.copy_gb_per_s = 1500"
    sign_off(squall, contract, "--html", "s.html", code=5)
    seen = in_browser(
        "s.html",
        """return [$("h1").textContent, $("#title").textContent, count("b, i"),
            [...$("#clauses .missed").cells].map((cell) => cell.textContent.trim())];""",
    )
    assert seen[:3] == ["The contract is not met", "<b>Phase @DATE@", 0]
    assert seen[3] == [
        *("copy within the device (<i>)", "at least 1500 GB/s", "1000 to 2000 GB/s"),
        *("3 of 4 nodes, 1 missed", "missed"),
    ]
    text, cut = on_paper("s.html")
    assert cut == 0 and "For the vendor" in text and printed_sheets("s.html") <= 2


def test_reframe_takes_its_references_from_the_clauses_for_its_job(squall, tools, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "job_scripts")
    from reframe_contract import references

    Path("c.toml").write_text(
        "level = 'full'\nnode.a.copy_gb_per_s = 2\nnode.b.copy_gb_per_s = 3\n"
        "suite = {size = 'large', ranks = 8, score = 70}"
    )
    copy, score = {"copy": ("copy_bytes_per_second", "B/s")}, {"score": ("score", "")}
    assert references("c.toml", copy, {"level": "full"}, "b") == {"copy": (3e9, 0, None, "B/s")}
    assert references("c.toml", score, {"size": "large", "ranks": 8})["score"][:3] == (70, 0, None)
    for units, facts, kind, cause in [
        (copy, {"level": "full"}, "", "set the variable kind"),
        (copy, {"level": "quick"}, "a", "promises no speed"),
        (score, {"size": "large", "ranks": 4}, "", "promises no speed"),
    ]:
        with pytest.raises(ValueError, match=cause):
            references("c.toml", units, facts, kind)


def test_reframe_fails_a_run_on_other_hardware_or_of_another_size(squall, tools, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "job_scripts")
    from reframe_contract import shortcomings

    squall.report("accept")
    report = Path("report.json")
    assert shortcomings(report, {"ranks": 1, "ranks_per_node": 4, "nodes": 1}) == []
    assert shortcomings(report, {"ranks": 4}) == ["the run has ranks = 1, not 4"]
    Path("c.toml").write_text("soak_minutes = 60\nnode.copy_gb_per_s = 0.01")
    assert shortcomings(report, {}, "c.toml") == []
    Path("c.toml").write_text("node = {gpu = 'Z9000', copy_gb_per_s = 0.01}")
    (found,) = shortcomings(report, {}, "c.toml")
    assert "node.gpu is not met" in found
