"""When a sign-off counts a figure of many GPUs together, such as the suite's score."""

import pytest
from fleets import (
    CONTRACT,
    LISTED,
    NODES,
    cards,
    day,
    fleet,
    job,
    not_accepted,
    suite,
    uuid,
    weakness,
)

pytest_plugins = ["signing"]
SCORE = '[suite]\nversion = 1\nsize = "large"\nnodes = 2\nscore = 1\n'


def test_nothing_is_met_without_the_machines_size_and_the_scores_version(sign):
    for contract, cause in [
        (CONTRACT, "size is unknown"),
        (CONTRACT + "count = 21", "20 of 21 nodes"),
        (CONTRACT + "count = 20\n" + SCORE.replace("version = 1", ""), "has no version"),
    ]:
        document = sign("untested", [*fleet(), suite(NODES[:2])], "--latest", contract=contract)
        assert cause in str(document["obstacles"])
    sign(
        "met", [*fleet(), suite(NODES[:2])], "--latest", contract=CONTRACT + "count = 20\n" + SCORE
    )


def test_a_score_counts_only_from_the_machines_own_nodes(sign):
    document = sign("untested", [*fleet(), suite(["gpu01", "vendor1"])], contract=CONTRACT + SCORE)
    assert weakness(document, "nodes that are not the machine") == "job-2.json"


@pytest.mark.parametrize(("replaced", "verdict"), [(3, "met"), (4, "untested"), (8, "untested")])
def test_a_score_counts_only_while_most_of_its_gpus_are_in_the_machine(sign, replaced, verdict):
    earlier = {host: cards(host) for host in NODES[:2]}
    for n in range(replaced):
        earlier[NODES[n // 4]][n % 4] = uuid("since replaced", n)
    reports = [suite(earlier, day(0)), *fleet(date=day(1))]
    document = sign(verdict, reports, contract=CONTRACT + SCORE)
    words = "have since been replaced" if verdict == "met" else "have left the machine"
    assert weakness(document, words) == "job-0.json"


@pytest.mark.parametrize(("replaced", "verdict"), [(3, "met"), (4, "untested")])
def test_so_does_a_collective_of_the_gpus(sign, replaced, verdict):
    pair, new = job(NODES[:2]), cards("gpu01", range(replaced), "new")
    pair["metrics"] |= {"all_reduce_bytes_per_second": 2e9, "nccl_all_reduce_bytes_per_second": 2e9}
    reports = [pair, job({"gpu01": cards("gpu01") | new}, day(1))]
    contract = CONTRACT + "[collectives]\nnodes = 2\n{}all_reduce_gb_per_s = 1"
    sign("met", reports, "--nodes", "gpu[01-02]", contract=contract.format(""))
    document = sign(verdict, reports, "--nodes", "gpu[01-02]", contract=contract.format("nccl_"))
    assert ("GPUs have left the machine" in str(document["obstacles"])) == (verdict != "met")


def test_a_changed_source_is_shown_and_a_wrong_suite_blocks(sign):
    contract = "nodes_percent = 50\n" + CONTRACT + SCORE
    reports = [*fleet(), suite(NODES[:2], source="changed")]
    assert weakness(sign("met", reports, contract=contract), "changed source") == "job-2.json"
    reports.append(suite(NODES[4:6], day(2), "small", verdict="wrong"))
    assert "job-3.json is not cleared" in str(
        sign("missed", reports, contract=contract)["obstacles"]
    )
    sign("missed", [*reports, suite(NODES[4:5], day(3))], contract=contract)
    assert (
        len(sign("met", [*reports, suite(NODES[4:6], day(3))], contract=contract)["cleared"]) == 2
    )


def test_only_the_same_gpu_clears_a_wrong_suite(sign):
    def on(slot, number, **how):
        return suite({"gpu07": cards("gpu07", [slot])}, day(number), **how)

    reports = [*fleet(), on(2, 1, verdict="wrong")]
    assert list(not_accepted(sign("missed", [*reports, on(0, 2)]))) == ["gpu07"]
    sign("met", [*reports, on(2, 2)])
    sign("missed", [*reports, on(2, 2)], *LISTED, "--every-failure")
    sign("met", [*reports, job({"gpu07": cards("gpu07") | {2: uuid("new")}}, day(2))])


@pytest.mark.parametrize("first", ["gpu07", "spare"])
def test_a_wrong_suite_follows_its_gpu_to_another_node(sign, first):
    card = cards(first, [2])
    moved = {first: cards(first) | cards("gpu08", [2]), "gpu08": cards("gpu08") | card}
    reports = [*fleet(), suite({first: card}, day(1), verdict="wrong"), job(moved, day(2))]
    reports.append(suite({first: moved[first]}, day(3)))
    assert list(not_accepted(sign("missed", reports))) == ["gpu08"]
    cleared = sign("met", [*reports, suite({"gpu08": card}, day(4))])["cleared"]
    assert "gpu08" in [each["node"] for each in cleared]


def test_only_the_same_gpu_clears_a_low_score(sign):
    slow = suite({"gpu07": cards("gpu07", [2])})
    promise = f"ranks = 1\nscore = {slow['metrics']['score'] / 2}"
    contract = CONTRACT + SCORE.replace("nodes = 2\nscore = 1", promise)
    for part in slow["metrics"], *slow["figures"]:
        for name in part.keys() & {"score", "rate", "flops_per_second", "bytes_per_second"}:
            part[name] /= 4
    for slot, verdict in (0, "missed"), (2, "met"):
        repeat = suite({"gpu07": cards("gpu07", [slot])}, day(2))
        sign(verdict, [*fleet(), slow, repeat], contract=contract)


def test_each_figure_of_the_suite_can_be_promised(sign):
    reports = [*fleet(), suite(NODES[:2])]
    rate = next(each["rate"] for each in reports[2]["figures"] if each["name"] == "cg") / 1e9
    sign("met", reports, contract=f"{CONTRACT}{SCORE}cg_gflop_per_s = {0.99 * rate}")
    sign("missed", reports, contract=f"{CONTRACT}{SCORE}cg_gflop_per_s = {1.01 * rate}")
    sign("untested", reports, contract=f"{CONTRACT}{SCORE}ice_mcell_steps_per_s = 1")
