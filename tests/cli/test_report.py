"""squall-report merge, and the two HTML pages in a browser."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from browser import in_browser
from conftest import BIN, ROOT

sys.path.insert(0, str(ROOT / "tools"))
from squall_tools.files import hostlist  # noqa: E402

STORED = ROOT / "tests/stored"


def write_job(name, day, nodes, injected=False, speeds=None):
    """A report in which each node is passed, incomplete, or a suspect with that other verdict."""
    report = json.loads((STORED / "accept-1.json").read_text())
    rank, device = report["ranks"][0], report["machine"]["devices"][0]
    report["run"] = {"date": f"2025-03-{day:02}T00:00:00Z", "job_id": f"<i>{name}"}
    report["problem"]["injected"] = injected
    report["verdict"] = max(nodes.values(), key=["pass", "slow", "incomplete", "wrong"].index)
    report["machine"]["devices"] = [device] * len(nodes)
    report["nodes"], report["ranks"] = [], []
    for n, (host, verdict) in enumerate(nodes.items()):
        reason = "" if verdict == "pass" else f"</script><b>{verdict}"
        suspect = verdict in ("wrong", "slow")
        report["nodes"].append(
            dict(host=host, name=host, verdict=verdict, suspect=suspect, reason=reason)
        )
        copy = (speeds or {}).get(host, 1) * 1e10
        report["ranks"].append({**rank, "rank": n, "host": host, "copy_bytes_per_second": copy})
    burn = [
        {"burn_least": 5 if t == 171 else 9, "burn_median": 10, "burn_most": 11} for t in range(360)
    ]
    report["soak"] = [
        {"start": t, "end": t + 1, "pulses": 0, **each} for t, each in enumerate(burn)
    ]
    Path(f"{name}.json").write_text(json.dumps(report))


def merge(squall, *flags):
    """The suspects, and the nodes that were never tested."""
    files = sorted(Path().glob("*.json"))
    squall.run("report", "merge", *files, "--suspects", "s.txt", "--untested", "u.txt", *flags)
    return Path("s.txt").read_text(), Path("u.txt").read_text()


def test_a_campaign_is_joined_by_node(squall):
    write_job("b", 1, {"n1": "wrong", "n2": "pass", "n10.site.org": "slow"})
    write_job("a", 2, {"n1": "pass", "n2": "incomplete", "n3": "incomplete"})
    write_job("drill", 3, {"n2": "wrong", "n4": "pass"}, injected=True)
    shutil.copy(STORED / "baseline-1.json", "good.json")
    assert merge(squall) == ("n1,n10\n", "n3,n4\n")
    assert merge(squall, "--latest", "--nodes", "N[1-5,10]") == ("n10\n", "N5,n3,n4\n")
    Path("nodes").write_bytes(b"\xef\xbb\xbf# rack 1\r\nn[1-2]\r\n\r\nn6 n7\r\n")
    assert merge(squall, "--nodes", "nodes")[1] == "n3,n4,n6,n7\n"


def test_reports_of_this_release_and_of_0_1_are_read(squall):
    shutil.copy(STORED / "accept-1.json", "old.json")
    squall.refusal("accept", "--baseline", "none", "--report", "new.json")
    (node,) = json.loads(Path("new.json").read_text())["nodes"]
    assert merge(squall) == ("", node["name"].split(".")[0] + "\n")

    old = json.loads(Path("old.json").read_text())
    old.update(verdict="wrong", suspects=[{"rank": 0, "host": "old1", "reason": "answers"}])
    Path("old.json").write_text(json.dumps(old))
    assert merge(squall)[0] == "old1\n"
    old["metrics"]["finished"] = False  # A signal could make that release blame a healthy node.
    Path("old.json").write_text(json.dumps(old))
    assert merge(squall)[0] == ""


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["cut.json"], "cut.json is not a whole report"),
        (["none.json"], "no file none.json"),
        (["--html", "cut.json"], "would be overwritten"),
        (["--html", "none/f.html"], "none/f.html"),
        (["--nodes", "n[1-999999999]"], "more than 1000000"),
        (["--nodes", "n[1-9999][1-9999]"], "more than 1000000"),
        (["--nodes", "n[3-1]"], "backwards"),
        (["--nodes", "n[1-3"], "n[1-3"),
        (["--nodes", "none.txt"], "no file none.txt"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(squall, flags, cause):
    write_job("a", 1, {"n1": "pass"})
    Path("cut.json").write_text(Path("a.json").read_text()[:300])
    Path("s.txt").write_text("earlier")
    assert cause in squall.refusal("report", "merge", "--suspects", "s.txt", "a.json", *flags)
    assert Path("s.txt").read_text() == "earlier"


def test_host_lists_expand_to_the_names_that_they_were_made_from():
    assert hostlist.expand("r[1-2]n[08-10],a.b") == [
        *("r1n08", "r1n09", "r1n10", "r2n08", "r2n09", "r2n10", "a.b")
    ]
    choose = random.Random(1)
    for _ in range(200):
        width = choose.randint(1, 5)
        starts = [choose.randrange(200) for _ in range(choose.randint(1, 4))]
        spans = [range(first, first + choose.randint(1, 20)) for first in starts]
        text = ",".join(f"{span[0]:0{width}}-{span[-1]:0{width}}" for span in spans)
        assert hostlist.expand(f"x[{text}]s") == [f"x{n:0{width}}s" for span in spans for n in span]


def test_a_compressed_host_list_expands_to_the_same_names():
    assert hostlist.compress(["n08", "n09", "n10", "n12", "a", "n9"]) == "n[08-10,12],a,n9"
    choose = random.Random(2)
    for _ in range(200):
        names = [
            choose.choice(["n", "n0", "r1n", "n1234567"])
            + choose.choice(["", str(choose.randrange(7, 13))])
            for _ in range(choose.randint(1, 30))
        ]
        assert hostlist.expand(hostlist.compress(names)) == names


def test_the_fleets_page_is_usable_with_ten_thousand_nodes(squall):
    for job in range(78):
        hosts = [f"nid{n:05}" for n in range(128 * job, 128 * job + 128)]
        nodes = {host: "slow" if host == "nid07777" else "pass" for host in hosts}
        write_job(f"job{job}", 1, nodes, speeds={"nid07777": 0.8})
    write_job("again", 2, {"nid07777": "pass"}, speeds={"nid07777": 0.9})
    suspects, untested = merge(squall, "--html", "fleet.html", "--nodes", "nid[00000-09999]")
    assert (suspects, untested.count("nid")) == ("nid07777\n", 16)
    assert Path("fleet.html").stat().st_size < 2 << 20

    seen = in_browser(
        "fleet.html",
        """const cells = () => [...$("#nodes tbody tr").cells].map((cell) => cell.textContent);
        const seen = {elements: count("*"), first: cells().slice(0, 3), markup: count("b, i")};
        $("#nodes details").open = true;
        await new Promise((done) => $("#nodes details").addEventListener("toggle", done));
        seen.history = $("#nodes details").textContent;
        seen.dip = new Set([...$("#nodes polygon").points].map((point) => point.y)).size;
        $("#nodes button + button").click();
        seen.second_page = $("#nodes output").value;
        $("#nodes input").value = "NID0999";
        $("#nodes input").dispatchEvent(new Event("input"));
        return {...seen, found: $("#nodes output").value, state: cells()[1]};""",
    )
    assert seen["elements"] < 2000 and seen["markup"] == 0
    assert seen["first"] == ["nid07777", "suspect", "90%"]
    assert re.search(r"job60.json: slow </script><b>slow.*again.json: pass", seen["history"], re.S)
    assert seen["dip"] == 3  # The one slow round of 360 is still there.
    assert (seen["second_page"], seen["found"]) == ("51 to 100 of 10000", "1 to 10 of 10")
    assert seen["state"] == "never tested"


def test_one_jobs_page_is_usable_with_ten_thousand_nodes(squall):
    maker = [BIN.parent / "tests/miniapps_test", "--gtest_filter=*ThePageOfTenThousandNodes*"]
    subprocess.run(maker, env={**os.environ, "SQUALL_KEEP_PAGE": "job.html"}, check=True)
    seen = in_browser(
        "job.html",
        """return {elements: count("*"), height: document.body.scrollHeight,
            overflow: document.documentElement.scrollWidth - innerWidth, title: $("h1").textContent,
            rounds: $(".chart polyline").points.length, charts: count(".chart"),
            throttled: count(".chart .throttled") > 0};""",
    )
    assert seen["elements"] < 10_000 and seen["height"] < 4000 and seen["overflow"] <= 0
    assert seen["title"] == "Squall acceptance: slow"
    assert (seen["charts"], seen["rounds"], seen["throttled"]) == (3, 360 - 14, True)
