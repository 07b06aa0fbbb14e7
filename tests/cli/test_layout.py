"""The rules of docs/development.md about which file may know of what."""

import re

import pytest
from conftest import ROOT

LIBRARY = ROOT / "common/squall"
MINIAPPS = ROOT / "miniapps"
PAGE = (ROOT / "docs/development.md").read_text()


def sources(folder):
    files = sorted(folder.rglob("*.[ch]pp"))
    assert files
    return files


def includes(file):
    return re.findall(r"^#include <(.*)>", file.read_text(), re.M)


def matching(pattern, folder):
    found = (file for file in sources(folder) if re.search(pattern, file.read_text(), re.M))
    return {str(file.relative_to(folder)) for file in found}


def first_column(heading):
    """The quoted names in the first column of the page's table that has this heading."""
    table = PAGE[PAGE.index(f"| {heading} |") :].split("\n\n")[0]
    return re.findall(r"`(.*?)`", "".join(row.split("|")[1] for row in table.splitlines()))


def test_a_folder_of_the_library_includes_only_earlier_ones():
    order = first_column("folders")
    assert set(order) == {path.name for path in LIBRARY.iterdir() if path.is_dir()}
    for place, folder in enumerate(order):
        for file in sources(LIBRARY / folder):
            used = {name.split("/")[1] for name in includes(file) if name.startswith("squall/")}
            assert used <= set(order[: place + 1]), file


def test_only_accept_and_the_suite_know_of_other_mini_apps():
    apps = {path.name for path in MINIAPPS.iterdir() if path.is_dir()}
    assert matching(r"(?i)weather|storm|squaresum|spmv|squall-accept", LIBRARY) == set()
    for app in apps - {"accept", "suite"}:
        others = "|".join(apps - {app, "atmosphere"})
        assert matching(f"^#include <({others})/", MINIAPPS / app) == set()


@pytest.mark.parametrize("app", ["weather", "storm"])
def test_the_top_of_a_solver_is_only_its_way_in(app):
    top = {path.name for path in (MINIAPPS / app).iterdir() if path.is_file()}
    assert len(top) <= 12 and matching(f"^#include <{app}/[^/]*>", MINIAPPS / app) <= top


def test_the_manual_names_every_public_header_and_no_other():
    pages = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    named = set(re.findall(r"(?:`|<squall/)([\w/]+\.hpp)", pages))
    headers = {str(file.relative_to(LIBRARY)) for file in LIBRARY.rglob("*.hpp")}
    public = {name for name in headers if "detail/" not in name}
    assert public - named == set()
    shown = re.findall(r"#include <squall/(.*)>", pages)
    assert shown and set(shown) <= public


def test_a_mini_app_uses_only_the_public_part_of_the_library():
    assert matching(r"squall/[\w/]*detail/|\bdetail::", MINIAPPS) == set()


@pytest.mark.parametrize("name", ["MPI_COMM_WORLD", "StopSignal", "std::cout"])
def test_a_mini_app_reaches_the_process_only_through_its_context(name):
    assert matching(name, MINIAPPS) <= {"accept/judge/main.cpp"}  # That is a plain filter.


def test_only_the_listed_files_test_for_a_backend():
    backend = r"^#\s*(el)?if.*(CUDA|HIP|ROCM|SYCL|NVCC|KOKKOS_ENABLE|DEVICE_IS_SEPARATE)"
    assert matching(backend, LIBRARY) == set(first_column("file"))
    assert matching(backend, MINIAPPS) == set()


def test_only_the_memory_space_uses_the_internals_of_kokkos():
    internal = r"Impl::|KOKKOS_IMPL_|\bimpl_"
    assert matching(internal, LIBRARY) == {"pool/device_space.hpp", "pool/device_space.cpp"}
    assert matching(internal, MINIAPPS) == set()


def test_no_header_has_a_lambda_for_the_device():
    """Under nvcc, a program can crash on one that two of its source files have compiled."""
    for folder in LIBRARY, MINIAPPS:
        assert not [name for name in matching("KOKKOS_(CLASS_)?LAMBDA", folder) if ".hpp" in name]
