"""The tools as a package that pip installs from a git URL."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from campaigns import write_run
from conftest import ROOT, Squall


def test_the_package_has_the_version_of_the_programs(squall):
    stated = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert squall.describe("weather")["version"].split()[0] == stated


def test_every_tool_works_from_a_pip_install_alone(squall):
    pytest.importorskip("wheel")
    for name in ("common", "job_scripts", "miniapps", "results", "tools"):
        shutil.copytree(ROOT / name, f"source/{name}", ignore=shutil.ignore_patterns("__py*"))
    for name in ("README.md", "pyproject.toml", "setup.py"):
        shutil.copy(ROOT / name, "source")
    git = ["git", "-C", "source", "-c", "user.name=Squall", "-c", "user.email=squall@localhost"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "The sources"]):
        subprocess.run([*git, *words], check=True)
    url, target = f"git+{Path('source').resolve().as_uri()}", Path("target").resolve()
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", target, url], check=True, capture_output=True)
    shutil.rmtree("source")

    def tool(*words, **options):
        alone = {"PATH": os.defpath, "PYTHONPATH": str(target)}
        return Squall(target / "bin").run(*words, env=alone, **options)

    squall.run("weather", "--nx", 20, "--steps", 2, "--output", "o.nc")
    tool("plot", "o.nc", "--output", "o.png")
    assert Path("o.png").read_bytes().startswith(b"\x89PNG")
    job = ["--site", "frontier", "--account", "a", "--", squall.folder / "squall-weather"]
    assert "#SBATCH" in tool("job", *job).stdout
    assert "H100" in tool("report", "explain", "h100-small").stdout
    assert "scaling" in tool("study", "--help").stdout
    Path("c.toml").write_text("node.copy_gb_per_s = 1500")
    report = write_run("a", {"n1": {}, "n2": {"speed": 0.5}})
    assert "missed on n2" in tool("report", "sign-off", "c.toml", report, code=5).stdout
