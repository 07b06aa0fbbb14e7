"""How the scripts choose their packages, on machines that have only the programs given here."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT

pytestmark = pytest.mark.usefixtures("squall")

MICROMAMBA = 'echo "$2" >>calls; mkdir -p "$5"'


def set_up(**programs):
    Path("bin").mkdir(exist_ok=True)
    for name in "cat cp dirname flock head mkdir mktemp mv rm".split():
        if not Path("bin", name).exists():
            Path("bin", name).symlink_to(shutil.which(name))
    for name, text in programs.items():
        Path("bin", name).write_text(f"#!/bin/sh\n{text}\n")
        Path("bin", name).chmod(0o755)
    script = 'source "$1"/scripts/lib/setup.sh; install_packages; echo "$PATH"'
    command = [shutil.which("bash"), "-euo", "pipefail", "-c", script, "-", ROOT]
    environment = {"PATH": f"{Path.cwd()}/bin", "SQUALL_CACHE": f"{Path.cwd()}/my cache"}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_a_bare_machine_is_told_the_one_thing_to_install():
    done = set_up()
    assert done.returncode == 1 and done.stderr.startswith("squall: install micromamba")


def test_the_environment_is_made_once_and_updated_when_its_list_changes():
    for _ in range(2):
        assert f"{Path.cwd()}/my cache/conda/bin:" in set_up(micromamba=MICROMAMBA).stdout
    installed = Path("my cache/conda/installed.yml")
    assert "kokkos" in installed.read_text()
    installed.write_text("an earlier list")
    assert set_up().returncode == 0
    assert Path("calls").read_text().split() == ["create", "update"]


def test_a_failed_download_is_not_taken_for_an_environment():
    assert set_up(micromamba='mkdir -p "$5"; exit 1').returncode == 1
    assert not Path("my cache/conda/installed.yml").exists()


def test_a_clusters_modules_are_left_in_charge():
    assert set_up(micromamba=MICROMAMBA, cmake="", mpiexec="").returncode == 0
    assert not Path("calls").exists()


def test_the_container_runs_the_first_command_of_the_readme():
    container = json.loads((ROOT / ".devcontainer/devcontainer.json").read_text())
    command = container["postCreateCommand"]
    assert os.access(ROOT / command, os.X_OK)
    assert f"```bash\n{command} " in (ROOT / "README.md").read_text()
