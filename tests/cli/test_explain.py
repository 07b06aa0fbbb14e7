"""squall-report explain and trend. The timings are made up, so that the right answer is known."""

import json
import random
import re
from datetime import date, timedelta
from pathlib import Path

import pytest
from conftest import ROOT
from PIL import Image

STORED = ROOT / "tests/stored/weather-1.json"


def timer(path, seconds):
    """`seconds` are those of each rank."""
    return {
        "name": path[-1],
        "path": path,
        "ranks": len(seconds),
        "min": min(seconds),
        "mean": sum(seconds) / len(seconds),
        "max": max(seconds),
        "slowest_rank": seconds.index(max(seconds)),
        "fastest_rank": seconds.index(min(seconds)),
    }


def staged(name, seconds=1, halos=(0, 0), sums=(0, 0), output=0, **metrics):
    """Two ranks whose kernels use 60% of the arithmetic for each second that they work."""
    report = json.loads(STORED.read_text())
    report["machine"] |= {"ranks": 2, "devices": report["machine"]["devices"] * 2}
    report["metrics"] |= {
        "seconds": seconds,
        "cell_steps_per_second": 1e6 / seconds,
        "flops_per_second": 6e9 / seconds,
        "peak_flops_per_second": 1e10,
        "bytes_per_second": 1e9 / seconds,
        "limit_bytes_per_second": 1e10,
        "working_bytes": 1e8,
        "launch_seconds": 3e-6,
        "launches": 100,
        "spread": 0.01,
    } | metrics
    report["timers"] = [
        timer(["weather"], [seconds + output] * 2),
        timer(["weather", "steps"], [seconds] * 2),
        timer(["weather", "steps", "halo wait"], list(halos)),
        timer(["weather", "steps", "all reduce"], list(sums)),
        timer(["weather", "output"], [output] * 2),
        timer(["weather", "output", "all reduce"], [output] * 2),
    ]
    Path(name).write_text(json.dumps(report))
    return name


def said(squall, *words):
    return " ".join(squall.run("report", *words).stdout.split())


@pytest.mark.parametrize(
    ("cause", "detail", "run"),
    [
        ("halos", "spends 50% on its halos", {"halos": (1, 1.1)}),
        ("all-reduces", "spends 50% in sums", {"sums": (1, 1)}),
        ("imbalance", "spend 50% waiting for rank 1", {"halos": (1, 0)}),
        ("output", "takes 75%", {"seconds": 1, "output": 3}),
        ("bandwidth", "reach 90% of the 10 GB/s", {"bytes_per_second": 9e9}),
        ("arithmetic", "reach 30% of the 10 GFLOP/s", {}),
        # The probe of so small an array is itself little more than a launch.
        ("launches", "45%", {"launches": 3e5, "working_bytes": 2e4, "bytes_per_second": 6e9}),
    ],
)
def test_the_cause_is_named_alone_and_as_the_difference(squall, cause, detail, run):
    slow = staged("slow.json", **{"seconds": 2, **run})
    alone = said(squall, "explain", slow)
    assert f"the main cause is {cause}." in alone and detail in alone
    for pair in ([staged("fast.json"), slow], [slow, "fast.json"]):
        assert f"cause of the difference is {cause}." in said(squall, "explain", *pair)


def test_like_runs_have_no_cause_and_unlike_ones_are_refused(squall):
    assert "within the noise" in said(squall, "explain", staged("a.json"), staged("b.json", 1.01))
    assert "unlike" in squall.refusal("report", "explain", "a.json", "cpu-small")


@pytest.mark.parametrize(
    ("command", "timers"),
    [
        (["storm", "--nx", 8, "--ny", 8, "--nz", 8, "--steps", 2], {"halo wait", "output"}),
        (["spmv", "--generate", "poisson7:4", "--solve", "cg"], {"halo wait", "output"}),
        (["squaresum", "--n", 100, "--data", "random"], {"output"}),
    ],
)
def test_a_real_run_has_the_timers_and_its_shares_add_up(squall, tools, command, timers):
    from squall_tools.files.causes import parts_of

    report = squall.report(*command, "--output", "o.nc", ranks=2)
    (part,) = parts_of(report)
    assert timers <= {each["name"] for each in report["timers"]}
    assert any(each["name"] == "all reduce" and part.holds(each) for each in report["timers"])
    assert all(share >= 0 for share in part.shares.values()) and part.shares["output"] > 0
    assert {"bandwidth", "launches"} <= set(part.floors)
    for each in (each for each in report["timers"] if each["ranks"] == 2):
        assert each["spread"] == pytest.approx(
            (each["max"] - each["mean"]) / each["mean"], abs=1e-9
        )


def test_any_stored_report_is_explained_and_drawn(squall):
    accept = ROOT / "tests/stored/accept-1.json"
    assert "s in screening" in said(squall, "explain", accept)
    assert "B spent" in said(squall, "explain", accept, accept)
    assert "sum: the main cause is bandwidth" in said(squall, "explain", "h100-large")
    said(squall, "explain", "h100-small", "cpu-small", "--output", "e.png")
    assert Image.open("e.png").width > 1000  # It has both panels.
    assert "also an input" in squall.refusal(
        "report", "explain", staged("a.json"), "--output", "a.json"
    )


def write_series(levels, noise=0.01):
    choose, names = random.Random(3), []
    for day, (level, kokkos) in enumerate(levels, 1):
        report = json.loads(STORED.read_text())
        report["run"]["date"] = f"{date(2026, 2, 28) + timedelta(day)}T12:00:00Z"
        report["metrics"] |= {
            "cell_steps_per_second": level * choose.gauss(1, noise),
            "spread": 0.01,
        }
        report["machine"]["kokkos"] = kokkos
        names.append(f"{day}.json")
        Path(names[-1]).write_text(json.dumps(report))
    return sorted(names)


def test_a_trend_names_each_lasting_change_and_its_software(squall):
    levels = [(100, "4.7")] * 12 + [(80, "5.0")] * 4 + [(100, "5.0")] * 5
    levels[4] = (50, "4.7")
    others = [ROOT / "tests/stored/baseline-1.json", "cpu-small"]
    shown = said(squall, "trend", *write_series(levels), *others, "--output", "t.png")
    changes = re.findall(r"weather (\w+) by \d+% on (\S+)", shown)
    assert changes == [("fell", "2026-03-13"), ("rose", "2026-03-17")]
    assert (
        shown.count("kokkos changed then, from 4.7 to 5.0") == shown.count("nothing changed") == 1
    )
    assert "squall-suite, size small" in shown and Image.open("t.png").height > 1000


def test_a_trend_takes_the_scatter_between_runs_for_noise(squall):
    names = write_series([(100, "4.7")] * 28, noise=0.08)
    assert "No figure has moved" in said(squall, "trend", *names)
    assert "none of the files" in squall.refusal(
        "report", "trend", ROOT / "tests/stored/baseline-1.json"
    )


@pytest.mark.parametrize(("flat", "noise"), [(0, 0), (0, 0.015), (150, 0.005)])
def test_a_trend_finds_a_slow_decline(squall, flat, noise):
    names = write_series(
        [(100 * 0.995 ** max(n - flat, 0), "4.7") for n in range(flat + 52)], noise
    )
    flags = ["--fail-on-bad-news", "--prometheus", "t.prom"]
    shown = squall.run("report", "trend", *names, *flags, code=5).stdout
    lost = int(re.search(r"weather has declined slowly by (\d+)%", shown)[1])
    assert abs(lost - 23) <= 3 * bool(noise) and "No figure has moved" not in shown
    exported = re.search(r'squall_figure_loss_ratio.*"weather"} (.*)', Path("t.prom").read_text())
    assert float(exported[1]) == pytest.approx(0.23, abs=0.04)


def test_noise_or_one_step_is_no_slow_decline(tools):
    from squall_tools.report.decline import decline_of

    choose = random.Random(1)
    for count in range(2, 120):
        step = choose.choice([0, 0.2])
        at = choose.randrange(count)
        logs = [choose.gauss(0, 0.01) - step * (n >= at) for n in range(count)]
        assert decline_of(logs, 0.035) is None


def test_a_trend_reports_wrong_runs(squall):
    names = write_series([(100, "4.7")] * 9)
    squall.run("report", "trend", *names, "--fail-on-bad-news")
    for name in "8.json", "9.json":
        Path(name).write_text(json.dumps(json.loads(Path(name).read_text()) | {"verdict": "wrong"}))
    shown = said(squall, "trend", *names, "--output", "t.png")
    assert shown.count("gave a wrong answer") == 2 and "No figure has moved" not in shown
    squall.run("report", "trend", *names, "--fail-on-bad-news", code=2)
