"""squall-report merge compares like nodes across jobs."""

import random
from pathlib import Path

import pytest
from browser import on_paper
from campaigns import PLAIN, write_run


def merge(squall, *flags):
    files = sorted(Path().glob("*.json"))
    lines = squall.run("report", "merge", *files, "--suspects", "s.txt", *flags).stdout.splitlines()
    return Path("s.txt").read_text().strip(), [line.strip() for line in lines]


@pytest.mark.parametrize("count", [8, 10_000])
def test_a_node_at_60_percent_is_the_only_suspect_among_jobs_of_one_node(squall, count):
    noise = random.Random(count)
    for n in range(count):
        write_run(f"job{n}", {f"n{n}": {"speed": noise.gauss(1, 0.04) * (0.6 if n == 5 else 1)}})
    suspects, lines = merge(squall)
    assert suspects == "n5" and f"of the median of {count} like nodes" in lines[2]
    assert lines[1] == f"speed compared across jobs on {count} of {count} nodes" and len(lines) == 3


def test_only_like_runs_are_compared(squall):
    write_run("a", {"a1": {}, "a2": {}, "a3": {}, "a4": {"speed": 0.9}})
    write_run("other-gpu", {"b": {"speed": 0.5, "gpu": "NVIDIA A100"}})
    write_run("quick", {"c": {"speed": 0.5}}, plan="quick-gpu-1")
    write_run("shared", {"d": {"speed": 0.5}}, allow_shared=True)
    write_run("drill", {"a1": {"speed": 0.5}}, day=2, injected=True)
    suspects, lines = merge(squall)
    assert suspects == "" and "on 4 of 7 nodes; it is not judged on the others" in lines[1]
    assert merge(squall, "--tolerance", 5)[0] == "a4"


def test_a_node_that_is_slowing_is_shown(squall):
    noise = random.Random(1)
    for day in range(1, 7):
        hosts = {f"n{n}": {"speed": noise.gauss(1, 0.01)} for n in range(200)}
        write_run(f"day{day}", hosts | {"n7": {"speed": 1.03 - 0.03 * day}}, day)
    suspects, lines = merge(squall, "--html", "fleet.html")
    trend = "copy within the device has fallen from 2000 GB/s to 1700 GB/s over 6 jobs"
    assert suspects == "" and lines[2:] == [f"n7 (slowing): {trend}"]
    assert trend in on_paper("fleet.html")[0]


def test_nodes_that_differ_from_their_peers_are_listed(squall):
    hosts = {f"g{n}": {"memory_bytes": (500 << 30) + 4096 * n} for n in range(9)}
    hosts |= {f"c{n}": PLAIN for n in range(3)}
    hosts |= {"g1": {"gpu_vbios": "96.00.30"}, "g2": {"memory_bytes": 468 << 30}}
    hosts |= {"g3": {"UCX_TLS": "<b>tcp"}, "g4": {"processor": "AMD EPYC 9334"}}
    write_run("a", hosts)
    assert merge(squall)[1][2:] == [
        "g1 (differs): VBIOS is 96.00.30, but 96.00.74 on 8 of 9 like nodes",
        "g2 (differs): memory is 468 GiB, but 500 GiB on 8 of 9 like nodes",
        "g3 (differs): UCX_TLS is <b>tcp, but none on 8 of 9 like nodes",
        "g4 (differs): processor is AMD EPYC 9334, but AMD EPYC 9354 on 8 of 9 like nodes",
    ]


def test_the_fleets_page_prints_every_suspect(squall):
    write_run("a", {f"n{n}": {"speed": 0.5 if n < 70 else 1} for n in range(200)})
    merge(squall, "--html", "fleet.html")
    text, cut = on_paper("fleet.html")
    assert cut == 0 and text.count("is 1000 GB/s, which is 50% of the median") == 70
