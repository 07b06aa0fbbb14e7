"""A sign-off rests on evidence: campaigns that must not be signed, and ones that must."""

import hashlib
import re
from pathlib import Path

import pytest
from browser import in_browser, on_paper
from fleets import (
    CONTRACT,
    LISTED,
    NODES,
    cards,
    day,
    fail,
    fleet,
    job,
    not_accepted,
    renamed,
    save,
    slowed,
    suite,
    uuid,
    weakness,
)

pytest_plugins = ["signing"]


def with_fault(**how):
    """The third GPU of gpu07 has failed, by default in the soak."""
    first, second = fleet()
    return [fail(first, "gpu07", **{"slot": 2} | how), second]


def merged(squall, reports, *flags):
    files = ["--suspects", "s.txt", "--untested", "u.txt"]
    squall.run("report", "merge", *save(reports), *files, *flags)
    return Path("s.txt").read_text().strip(), Path("u.txt").read_text().strip()


def test_the_page_and_its_json_say_what_is_accepted(sign):
    reports = [*with_fault(), job({"gpu07": cards("gpu07") | {2: uuid("new")}}, day(3))]
    document = sign("met", reports)
    assert [len(node["devices"]) for node in document["nodes"]] == [4] * 20
    assert document["nodes"][6]["devices"][2] == {
        **{"model": "NVIDIA H100", "bus_id": "0000:21:00.0", "uuid": uuid("new")},
        **{"reports": [3], "level": "full", "soak_seconds": 3600},
    }
    (cleared,) = document["cleared"]
    assert cleared["node"] == "gpu07" and f"replaced by GPU {uuid('new')}" in cleared["how"]
    hashes = [hashlib.sha256(Path(f"job-{n}.json").read_bytes()).hexdigest() for n in range(3)]
    assert [each["sha256"] for each in document["reports"]] == hashes
    listed = "".join(f"{each}\n" for each in sorted(hashes))
    assert document["reports_sha256"] == hashlib.sha256(listed.encode()).hexdigest()

    text, cut = on_paper("signed.html")
    shown = ["20 nodes with 80 GPUs", "gpu[01-20]", cleared["how"], "0.3.0", "580.95.05", *hashes]
    shown += [card for name in NODES[:6] for card in cards(name).values()]
    assert cut == 0 and [each for each in shown if each not in text] == []


def test_users_text_stays_text_on_the_page_and_for_prometheus(sign):
    hostile = '<b>"\\@DATE@'
    reports = [renamed(each, "gpu07", hostile) for each in with_fault()]
    reports[0]["machine"]["commit"] = reports[0]["machine"]["devices"][0]["model"] = "<i>H100"
    contract = "title = '<i>'\n" + CONTRACT + "count = 20"
    sign("missed", reports, "--prometheus", "s.prom", contract=contract)
    lines = Path("s.prom").read_text().splitlines()
    assert r'squall_node_result{node="<b>\"\\@DATE@",result="missed"} 1' in lines
    assert "squall_contract_met 0" in lines
    assert in_browser("signed.html", 'return [count("b, i"), $("#exceptions td").textContent]') == [
        0,
        hostile,
    ]


def test_a_node_with_an_untried_gpu_is_untested(sign, squall):
    first_gpus = [job({name: cards(name, [0]) for name in NODES})]
    assert set(not_accepted(sign("untested", first_gpus)).values()) == {
        "3 of its GPUs were never tried"
    }
    assert merged(squall, first_gpus)[1] == ",".join(NODES)
    others = job({name: cards(name, [1, 2, 3]) for name in NODES}, day(1))
    assert weakness(sign("met", [*first_gpus, others]), "never loaded all at once") == "gpu[01-20]"
    glance = job(NODES, day(1), level="quick", soak=0)
    assert (
        "only at the quick level" in not_accepted(sign("untested", [*first_gpus, glance]))["gpu01"]
    )


def test_full_load_is_judged_on_the_soak(sign):
    burst = job(NODES, day(1), soak=0)
    assert "full load" in not_accepted(sign("missed", [*fleet(sustained=0.5), burst]))["gpu01"]
    assert len(not_accepted(sign("missed", fleet(sustained=0.5)))) == 20


@pytest.mark.parametrize(("least", "median", "missed"), [(1, 1, 0), (0.5, 0.5, 10), (0.5, 1, 1)])
def test_so_it_is_in_reports_that_have_only_the_rounds(sign, least, median, missed):
    reports = fleet()
    for rank in reports[0]["ranks"]:
        del rank["soak_burn_flops_per_second"]
    reports[0]["soak"] = [
        {"start": 60 * n, "end": 60 * n + 60, "pulses": 0, "slowest_rank": 5, "burn_most": 1.6e13}
        | {"burn_least": 1.6e13 * (least if n > 44 else 1)}
        | {"burn_median": 1.6e13 * (median if n > 44 else 1)}
        for n in range(60)
    ]
    assert len(not_accepted(sign("missed" if missed else "met", reports))) == missed


@pytest.mark.parametrize(
    "repeat",
    [
        job({"gpu07": cards("gpu07", [2])}, day(1), level="quick", soak=0),
        job({"gpu07": cards("gpu07", [2])}, day(1)),
        job({"gpu07": cards("gpu07", [0, 1, 3])}, day(1)),
        job(["gpu07"], day(1), level="quick"),
        job(["gpu07"], day(1), soak=600),
        job(["gpu07"], day(1), memory=0.01),
        job(["gpu07"], "2025-12-01T10:00:00Z"),
        job(["gpu07"], "2026-01-01T10:30:00Z"),
        job(["gpu07"], "2099-01-01T10:00:00Z"),
        job(["gpu07"], "soon"),
        job(["gpu07"], day(1)) | {"metrics": {"finished": False}},
        job({"gpu07": cards("gpu07") | {2: uuid("new")}}, day(1), level="quick", soak=0),
        job({"gpu07": cards("gpu07") | {2: uuid("new")}}, "1970-01-01T00:05:00Z"),
        job({"gpu07": cards("gpu07") | {0: uuid("new")}}, day(1), soak=600),
        job({"gpu07": cards("gpu07", [0, 1, 3])}, day(1), gpus=3),
    ],
)
def test_a_lesser_or_earlier_run_clears_no_failure(sign, squall, repeat):
    contract = "nodes_percent = 90\n" + CONTRACT.replace("gpus = 4\n", "")
    document = sign("missed", [*with_fault(), repeat], *LISTED, "--latest", contract=contract)
    assert list(not_accepted(document)) == ["gpu07"] and not document["cleared"]
    assert merged(squall, [*with_fault(), repeat], "--latest")[0] == "gpu07"


@pytest.mark.parametrize(
    "repeat",
    [
        job(["gpu07"], day(1)),
        renamed(job(["gpu07"], day(1), soak=7200), "gpu07", "GPU07.site.org"),
        job({"gpu07": {2: uuid("new")}}, day(1)),
        job({"gpu07": cards("gpu07", [0, 1, 3]) | {7: uuid("new")}}, day(1)),
    ],
)
def test_a_repeat_or_a_fully_tried_replacement_clears_it(sign, squall, repeat):
    reports = [*with_fault(), repeat]
    assert [each["node"] for each in sign("met", reports)["cleared"]] == ["gpu07"]
    sign("missed", reports, *LISTED, "--every-failure")
    assert merged(squall, reports, "--latest") == ("", "")
    assert merged(squall, reports)[0] == "gpu07"


def test_a_failure_whose_clock_cannot_be_right_is_never_cleared(sign):
    reports = [*with_fault(), job(["gpu07"], day(1))]
    reports[0]["run"]["date"] = "1970-01-01T00:00:00Z"
    document = sign("missed", reports)
    assert "its date is 1970-01-01" in not_accepted(document)["gpu07"]
    assert weakness(sign("met", fleet(date="1970-01-01T00:00:00Z")), "a clock cannot be right")


def test_a_faulty_card_takes_its_failure_along_and_a_faulty_host_keeps_its_own(sign, squall):
    seventh, eighth = cards("gpu07"), cards("gpu08")
    swapped = {"gpu07": seventh | {2: eighth[2]}, "gpu08": eighth | {2: seventh[2]}}
    glance = job(swapped, day(1), level="quick", soak=0)
    assert not not_accepted(sign("met", [*fleet(), glance]))
    assert list(not_accepted(sign("missed", [*with_fault(), glance]))) == ["gpu08"]
    assert merged(squall, [*with_fault(), glance], "--latest")[0] == "gpu08"
    reports = [*with_fault(check="host_memory"), glance]
    assert [n["name"] for n in sign("missed", reports)["nodes"] if n["result"] == "missed"] == [
        "gpu07"
    ]


def test_a_host_is_not_soaked_by_a_slow_card_that_has_left(sign):
    own, spare = cards("a", [0]), cards("spare", [0])
    slow = slowed(job({"a": own}, gpus=1), "a", 0, "soak_burn_flops_per_second", 0.5)
    reports = [slow, job({"spare": spare}, gpus=1)]
    contract = CONTRACT.replace("gpus = 4", "gpus = 1")
    for soak, verdict in (600, "untested"), (3600, "met"):
        repaired = job({"a": spare}, day(1), soak=soak, gpus=1)
        sign(verdict, [*reports, repaired], "--nodes", "a", contract=contract)


def test_new_hardware_starts_with_no_evidence_wherever_it_is_seen(sign):
    drill = job({"gpu03": cards("gpu03", [1], "new")}, day(1))
    drill["problem"]["injected"] = True
    benchmark = suite(NODES[2:4])
    benchmark["machine"]["devices"][1]["instance"] = uuid("new")
    for seen in drill, benchmark:
        assert list(not_accepted(sign("untested", [*fleet(), seen]))) == ["gpu03"]


def test_a_bad_pair_must_meet_again(sign):
    first, second = fleet()
    for name in "gpu01", "gpu02":
        fail(first, name, None, "links")
    apart = [job(["gpu01", "gpu03"], day(1)), job(["gpu02", "gpu04"], day(1))]
    assert list(not_accepted(sign("missed", [first, second, *apart]))) == ["gpu01", "gpu02"]
    sign("met", [first, second, job(["gpu01", "gpu02"], day(1))])


def test_a_wider_tolerance_clears_no_slow_device(sign):
    reports = [*with_fault(check="speed", verdict="slow"), job(["gpu07"], day(1))]
    sign("met", reports)
    reports[2]["problem"]["tolerance"] = 20
    sign("missed", reports)


def test_one_report_under_many_names_is_refused_or_untested(sign, squall):
    Path("c.toml").write_text(CONTRACT)
    copies = [renamed(job(["gpu01"]), "gpu01", name) for name in NODES]
    for command in ["sign-off", "c.toml"], ["merge"]:
        message = squall.refusal("report", *command, *save(copies), *LISTED)
        assert "a GPU is on one host at a time" in message
    for number, report in enumerate(copies):
        report["run"]["date"] = day(number)
    assert len(not_accepted(sign("untested", copies))) == 19
    for number, report in enumerate(copies):
        report["run"]["date"] = day(number).replace("2026", "1970")
    assert len(not_accepted(sign("untested", copies))) == 20


def test_so_is_a_copy_with_a_wrong_clock_of_cards_that_have_left(squall):
    Path("c.toml").write_text(CONTRACT)
    undated = job(["a"], "1970-01-01T00:00:00Z")
    replaced = job({"a": cards("a", batch="new")}, day(1))
    files = save([job(["a"]), undated, replaced, renamed(undated, "a", "b")])
    message = squall.refusal("report", "sign-off", "c.toml", *files, "--nodes", "a,b")
    assert "a GPU is on one host at a time" in message


def test_so_is_a_copy_of_a_node_without_gpus(squall):
    Path("c.toml").write_text("node = {count = 2, cores = 1}")
    report = squall.report("accept")
    copies = [renamed(report, report["machine"]["hosts"][0], name) for name in ("a", "b")]
    assert "a copy of the other" in squall.refusal("report", "sign-off", "c.toml", *save(copies))


def test_the_share_is_of_the_nodes_that_meet_every_clause(sign):
    contract = "nodes_percent = 95\n" + CONTRACT
    first, second = fleet()
    slowed(first, "gpu01", 0, "copy_bytes_per_second", 0.5)
    assert list(not_accepted(sign("met", [first, second], contract=contract))) == ["gpu01"]
    slowed(first, "gpu02", 0, "soak_burn_flops_per_second", 0.5)
    document = sign("missed", [first, second], contract=contract)
    assert {clause["result"] for clause in document["clauses"]} == {"met"}
    assert "18 of 20 nodes meet every clause" in document["headline"]


def test_gpu_memory_adapters_and_earlier_errors_can_be_promised(sign):
    contract = CONTRACT + "gpu_memory_gib = 74\nadapters = 4\nearlier_uncorrected_errors = 0"
    sign("untested", fleet(), contract=contract)
    reports = fleet()
    for report in reports:
        report["counters"] = [{"rank": n, "earlier_uncorrected_errors": 0} for n in range(40)]
        for host in report["inventory"]:
            host["adapter_ports"] = 4
    sign("met", reports, contract=contract)
    reports[0]["inventory"][0]["gpu_memory_bytes"] = 40e9
    reports[0]["inventory"][1]["adapter_ports"] = 3
    reports[0]["counters"][9]["earlier_uncorrected_errors"] = 1
    assert list(not_accepted(sign("missed", reports, contract=contract))) == NODES[:3]


def test_too_little_is_untested_and_the_rest_is_on_the_page(sign):
    lax = "node.gpus = 4"
    document = sign("untested", fleet(memory=1e-6), contract=lax)
    assert not_accepted(document)["gpu01"] == "only 0.0001% of its memory was tested"
    sign("untested", fleet(memory=0.01))
    reports = fleet(memory=0.01)
    reports[0]["run"]["command_line"] = "squall-accept --tolerance 90"
    reports[1]["machine"]["version"] = "0.2.0"
    document = sign("met", reports, contract=lax)
    assert weakness(document, "only 1% of the memory") == "gpu[01-20]"
    assert weakness(document, "--tolerance 90") == "gpu[01-10]"
    assert re.fullmatch("0.2.0.*, 0.3.0.*", weakness(document, "several versions"))
    sign("untested", reports, contract="require = ['speed']")


def test_a_node_that_merge_calls_slow_is_on_the_page(sign, squall):
    reports = fleet()
    slowed(reports[1], "gpu15", 3, "spmv_flops_per_second", 0.6)
    assert (
        merged(squall, reports)[0] == weakness(sign("met", reports), "sparse product is") == "gpu15"
    )


def test_a_node_has_one_identity_under_all_its_names(sign, squall):
    failed = fail(job(["x7c0"]), "x7c0")
    failed["nodes"][0]["name"] = "cn07"
    repeat = job(["x7c0"], day(1))
    for listed in "cn07", "X7C0.site.org":
        assert list(not_accepted(sign("missed", [failed], "--nodes", listed))) == ["cn07"]
        assert len(sign("met", [failed, repeat], "--nodes", listed)["nodes"]) == 1
    # A launcher has handed one node's name on to another.
    assert "no job" in not_accepted(sign("missed", [failed], "--nodes", "cn07,x7c0"))["cn07"]
    for pattern in "cn*", "x7*":
        kinds = f"node.big = {{hosts = ['{pattern}'], gpus = 8}}\nnode.rest.gpus = 4"
        document = sign("missed", [failed, repeat], "--nodes", "cn07", contract=kinds)
        assert document["nodes"][0]["kind"] == "big"

    twins = [renamed(job([name]), name, "localhost") for name in ("a", "b")]
    twins[0]["nodes"][0]["name"], twins[1]["nodes"][0]["name"] = "a", "b"
    nameless = fail(renamed(job(["b"], day(1)), "b", "localhost"), "localhost")
    assert merged(squall, [*twins, nameless]) == ("b", "")


def test_a_clause_that_a_job_could_not_check_does_not_count_against_its_nodes(sign, squall):
    reports = fleet()
    for report in reports:
        report["verdict"] = "incomplete"
        report["checks"].append({"name": "contract_checked", "passed": False})
        for node in report["nodes"]:
            node |= {"verdict": "incomplete", "unfinished_checks": "contract_checked"}
    sign("met", reports)
    assert merged(squall, reports) == ("", "")


@pytest.mark.parametrize(
    ("fault", "listed", "code"),
    [(None, 20, 0), (None, 21, 1), ("slow", 20, 5), ("wrong", 21, 2)],
)
def test_merge_can_fail_on_bad_news_and_write_for_prometheus(squall, fault, listed, code):
    files = save(with_fault(verdict=fault) if fault else fleet())
    flags = ["--nodes", f"gpu[01-{listed}]", "--prometheus", "fleet.prom"]
    squall.run("report", "merge", *files, *flags)
    squall.run("report", "merge", *files, *flags, "--fail-on-bad-news", code=code)
    lines = Path("fleet.prom").read_text().splitlines()
    assert f'squall_node_state{{node="gpu07",state="suspect"}} {int(bool(fault))}' in lines
    assert not list(Path().glob("*.earlier*"))


def test_ten_thousand_nodes_are_signed(sign):
    names = [f"n{n:05}" for n in range(10_000)]
    reports = [job(names[first : first + 125]) for first in range(0, len(names), 125)]
    fail(reports[62], "n07777", check="speed", verdict="slow")
    contract = "nodes_percent = 99.99\n" + CONTRACT
    document = sign("met", reports, "--nodes", "n[00000-09999]", contract=contract)
    assert list(not_accepted(document)) == ["n07777"]
