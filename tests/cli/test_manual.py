"""Runs the manual's `sh` blocks. Its `bash` blocks build, install or need a cluster."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BIN, MPIEXEC, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def commands(page):
    return "".join(re.findall(r"^ *```sh\n(.*?)^ *```", page.read_text(), re.M | re.S))


@pytest.mark.parametrize("page", filter(commands, PAGES), ids=lambda page: page.stem)
def test_a_pages_commands_run_in_order(squall, page):
    for folder in ("inputs", "course", "job_scripts"):
        Path(folder).symlink_to(ROOT / folder)
    Path("mpiexec").write_text(f'#!/bin/sh\nexec "{shutil.which(MPIEXEC)}" "$@"\n')
    Path("mpiexec").chmod(0o755)
    path = os.pathsep.join([str(BIN), os.getcwd(), os.environ["PATH"]])
    shell = ["bash", "-euxo", "pipefail", "-c", commands(page)]
    subprocess.run(shell, env={**os.environ, "PATH": path}, check=True, timeout=600)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
