"""Runs the manual's `sh` blocks. Its `bash` blocks build, install or need a cluster."""

import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BIN, FULL_SIZE, MPIEXEC, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

SHIPPED_AS_OWN = f"""sed 's/"vm"/"{socket.gethostname()}"/' '{ROOT}/results/cpu-small.json'"""
# The lessons need large problems for their timings, but the commands are the same at any size.
SMALLER = {
    "--n 5e7": "--n 5e4",
    "--nx 2048 --wall-time 3": "--nx 32 --wall-time 3",
    "--nx 2048 --steps 10": "--nx 32 --steps 10",
    "--nx 2048 --quiet": "--nx 32 --quiet",
    "--nx 1024 --steps 100": "--nx 64 --steps 100",
    # A valid result takes 15 rounds, so one that came with Squall stands in for it.
    "mpiexec -n 2 squall-suite --size small --report": f"{SHIPPED_AS_OWN} >",
    "squall-suite --size small": "squall-suite --repeats 1",
    "--fail-below 0.9": "--fail-below 0.001",
    "--nx 400 --steps 300": "--nx 40 --steps 10",
    "--nx 64 --ny 64 --steps 5": "--nx 16 --ny 16 --steps 1",
    "--nx=64": "--nx=16",
    "--nx=32 --ny=32 --nz=32 --rt=1": "--nx=16 --ny=16 --nz=16 --rt=0",
    "rmat:18": "rmat:10",
    "inputs/collision.toml": "inputs/collision.toml --nx 40",
    "inputs/cold-pool.toml --time 300 ": "inputs/cold-pool.toml --time 300 --nx 80 --nz 16 ",
    "inputs/supercell.toml": "inputs/supercell.toml --nx 16 --ny 16 --nz 10 --time 600",
    "inputs/ice-storm.toml --time 1800": "inputs/ice-storm.toml --nx 16 --ny 16 --time 60",
    "inputs/parcels.toml": "inputs/parcels.toml --nx 16 --ny 16 --nz 10 --time 120",
    "--parcels 1000000": "--parcels 1000",
    "--nx 128 --ny 128 --time 3600": "--nx 16 --ny 16 --nz 10 --time 60",
    "--grids 20 40 80": "--grids 10 20",
    "--grids 80 160 320": "--grids 40 80",
    "--level full --duration 60": "--duration 0.1",
    "--margin 35": "--margin 99.9",
}


def commands(page):
    text = "".join(re.findall(r"^ *```sh\n(.*?)^ *```", page.read_text(), re.M | re.S))
    for large, small in {} if FULL_SIZE else SMALLER.items():
        text = text.replace(large, small)
    return text


def ranks_share_a_gpu(squall):
    first, second = squall.report("squaresum", "--n", 10, ranks=2)["machine"]["devices"]
    return first["bus_id"] and first["bus_id"] == second["bus_id"]


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.stem)
def test_a_pages_commands_run_in_order(squall, page):
    if page.stem == "acceptance" and ranks_share_a_gpu(squall):
        pytest.skip("its two ranks need a GPU each")
    # Hardware is accepted with the installed programs, in an empty folder.
    for folder in () if page.stem == "acceptance" else ("inputs", "course", "job_scripts"):
        Path(folder).symlink_to(ROOT / folder)
    Path("mpiexec").write_text(f'#!/bin/sh\nexec "{shutil.which(MPIEXEC)}" "$@"\n')
    Path("mpiexec").chmod(0o755)
    python = str(Path(sys.executable).parent)  # This one has xarray.
    path = os.pathsep.join([str(BIN), os.getcwd(), python, os.environ["PATH"]])
    shell = ["bash", "-euxo", "pipefail", "-c", commands(page)]
    subprocess.run(shell, env={**os.environ, "PATH": path}, check=True, timeout=600)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
