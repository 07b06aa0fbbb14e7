"""squall-report verify, and the commands that rely on it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from campaigns import write_run
from conftest import ROOT

SUITE = ROOT / "tests/stored/suite-2.json"
OLD = ROOT / "tests/stored/suite-1.json"
WEATHER = ROOT / "tests/stored/weather-1.json"
ACCEPT = ROOT / "tests/stored/accept-1.json"


def edited(path, statement):
    """The statement changes the report `r`."""
    names = {"r": json.loads(path.read_text())}
    exec(statement, names)
    Path("r.json").write_text(json.dumps(names["r"]))
    return "r.json"


@pytest.mark.parametrize(
    ("path", "statement", "cause"),
    [
        (SUITE, "r['metrics']['score'] *= 3", "the score is"),
        (OLD, "r['metrics']['score'] *= 3", "the score is"),
        (OLD, "r['metrics']['score'] *= 2; r['figures'][0]['rate'] *= 16", "rate of spmv"),
        (SUITE, "r['metrics']['score'] *= 2; r['figures'][4]['rate'] *= 32", "storm.rate"),
        (SUITE, "max(r['rounds'], key=lambda e: e['cg'])['cg'] *= 1.01", "cg.mean_seconds"),
        (SUITE, "r['rounds'].pop()", "samples"),
        (SUITE, "r['metrics']['spread'] /= 2", "the score's spread"),
        (SUITE, "del r['rounds']", "not a whole report"),
        (SUITE, "del r['figures'][4]", "not of the figures"),
        (SUITE, "del r['checks'][6]", "missing: storm_digest"),
        (SUITE, "r['checks'][0]['skipped'] = True", "missing: spmv_rows"),
        (SUITE, "r['checks'] = []", "all its checks are missing"),
        (SUITE, "r['checks'][0]['value'] = 'nan'", "beyond its limit"),
        (SUITE, "r['checks'][0]['passed'] = False", "the verdict is pass"),
        (SUITE, "r['digest'] = '0' * 16", "digest"),
        (SUITE, "r['figures'][2]['digest'] = '0' * 16", "digest of weather"),
        (SUITE, "r['problem']['size'] = 'large'", "not that of the size large"),
        (SUITE, "r['problem']['version'] = 3", "does not know"),
        (SUITE, "r['machine']['ranks'] = 2", "the work of weather"),
        (WEATHER, "r['metrics']['cell_steps_per_second'] *= 3", "its work and its seconds"),
        (WEATHER, "del r['checks'][1]", "missing: mass"),
        (ACCEPT, "r['ranks'][0]['copy_bytes_per_second'] *= 2", "above the median"),
    ],
)
def test_an_edit_is_found_and_nothing_is_made_of_the_report(squall, path, statement, cause):
    name = edited(path, statement)
    assert cause in squall.refusal("report", "verify", name)
    squall.refusal("report", "compare", path, name)
    if path != WEATHER:
        Path("c.toml").write_text("suite = {size = 'small', ranks = 1, score = 0.01}")
        assert cause in squall.refusal("report", "contract", name)
        assert cause in squall.refusal("report", "sign-off", "c.toml", name)


def test_every_stored_report_is_valid(squall):
    paths = [SUITE, OLD, WEATHER, ACCEPT, *ROOT.glob("course/h100/*.json")]
    assert squall.run("report", "verify", *paths).stdout.count(": a valid result") == len(paths)


def test_a_run_on_shared_cores_compares_but_signs_nothing(squall):
    name = edited(SUITE, "r['machine']['threads'] = 3")
    assert "more threads" in squall.refusal("report", "verify", SUITE, name)
    assert "B is not a valid result" in squall.run("report", "compare", SUITE, name).stdout
    assert "not a valid result" in squall.refusal("report", "contract", name)
    Path("c.toml").write_text("suite = {size = 'small', ranks = 1, score = 0.01, version = 2}")
    nodes = ["--nodes", json.loads(SUITE.read_text())["machine"]["hosts"][0]]
    squall.run("report", "sign-off", "c.toml", SUITE, *nodes)
    assert "untested" in squall.refusal("report", "sign-off", "c.toml", name, *nodes)


def test_ranks_may_share_a_gpu_only_if_it_is_divided(squall):
    statement = (
        "r['machine']['devices'] = [dict(host='a', bus_id='1', cores=n, **{}) for n in '01']"
    )
    path = Path(write_run("a", {"a": {}, "b": {}}))
    assert "2 ranks share the GPU" in squall.refusal("report", "verify", edited(path, statement))
    squall.run("report", "verify", edited(path, statement.replace("**{}", "instance=n")))


@pytest.mark.parametrize(
    ("source", "remark"),
    [("release", ""), ("changed", "not of a release"), ("untagged", "not a release")],
)
def test_a_build_that_is_no_release_is_valid_and_marked(squall, source, remark):
    name = edited(SUITE, f"r['machine']['source'] = '{source}'")
    shown = squall.run("report", "verify", name).stdout
    assert remark in shown and ("remark" in shown) == bool(remark)


def test_a_build_records_the_state_of_its_source(squall):
    def state_after(commands):
        git = 'git() { command git -c user.name=a -c user.email=a@example.org "$@"; }'
        quiet = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
        subprocess.run(["bash", "-ec", f"{git}; {commands}"], check=True, env=quiet)
        script = ROOT / "cmake/SourceInfo.cmake"
        settings = [f"-DSOURCE={Path.cwd()}", "-DVERSION=1.0", "-DOUTPUT=info.hpp"]
        settings += ["-DPATHS=CMakeLists.txt,common", "-DNAMESPACE=info"]
        subprocess.run(["cmake", *settings, "-P", script], check=True)
        return Path("info.hpp").read_text().split('"')[3]

    assert state_after("echo a >CMakeLists.txt") == "unknown"
    assert state_after("git init -q; git add .; git commit -qm a") == "untagged"
    assert state_after("git tag v1.0") == "release"
    assert state_after("echo b >CMakeLists.txt") == "changed"


def test_an_archive_proves_by_its_hash_that_it_is_a_release(squall):
    def state():
        settings = [f"-DSOURCE={source}", "-DVERSION=1.0", "-DOUTPUT=info.hpp", "-DPATHS=common"]
        script = source / "cmake/SourceInfo.cmake"
        subprocess.run(
            ["cmake", *settings, "-DNAMESPACE=squall::build_info", "-P", script], check=True
        )
        return Path("info.hpp").read_text().split('"')[3]

    source = Path("squall [1] *").resolve()
    for folder in "cmake", "common", "miniapps", "tools":
        shutil.copytree(ROOT / folder, source / folder)
    shutil.copy(ROOT / "CMakeLists.txt", source)
    subprocess.run(["cmake", "-P", source / "cmake/SourceHash.cmake"], check=True)
    assert state() == "release"
    kernel = source / "miniapps/accept/kernels/burn.cpp"
    kernel.write_bytes(kernel.read_bytes().replace(b"\n", b"\r\n"))
    for stray in "burn.cpp~", "._burn.cpp":
        kernel.with_name(stray).write_text("left by an editor")
    assert state() == "release"
    kernel.write_bytes(kernel.read_bytes().replace(b"1.99", b"1.98"))
    assert state() == "changed"


def test_the_shipped_reports_are_of_a_release_and_have_scores_to_compare(squall):
    paths = list(ROOT.glob("results/*.json"))
    assert squall.run("report", "verify", *paths).stdout.count(": a valid result\n") == len(paths)
    for card in "h100", "h200":
        assert "\nscore " in squall.run("report", "compare", f"{card}-small", "cpu-small").stdout
