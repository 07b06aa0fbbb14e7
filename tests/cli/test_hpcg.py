"""squall-hpcg beside the answers of HPCG's reference program, and in the tools."""

import json
import os
import re
import socket
from pathlib import Path

import netCDF4
import pytest
from conftest import BIN, FULL_SIZE, MPIEXEC, checks, failed_checks, notes

HEADING = "HPCG benchmark input file\nSandia National Laboratories\n"
VALID = "Final Summary::HPCG result is VALID with a GFLOP/s rating of"
# From HPCG 3.1: the ranks, a rank's extents, the residual after 50 iterations, and their work.
ANSWERS = [
    (1, (56, 40, 48), 4.55163e-14, 1.92569e9),
    (2, (32, 40, 48), 4.04247e-13, 2.2044e9),
    (3, (24, 48, 40), 7.4666e-13, 2.48311e9),
    (4, (24, 32, 48), 7.37676e-12, 2.65344e9),
]
LARGE = [(1, (64, 64, 64), 1.13589e-11, 4.75354e9), (2, (104, 104, 104), 3.36952e-6, 4.14844e10)]


def extents(nx, ny, nz):
    return [f"--nx={nx}", f"--ny={ny}", f"--nz={nz}"]


def result_file():
    (path,) = Path().glob("HPCG-Benchmark_3.1_????-??-??_??-??-??.txt")
    first, *lines = path.read_text().splitlines()
    assert (first, lines[0]) == ("HPCG-Benchmark", "version=3.1")
    return dict(line.split("=") for line in lines)


@pytest.mark.parametrize(("ranks", "sides", "residual", "work"), ANSWERS + LARGE * FULL_SIZE)
def test_it_has_the_references_residual_and_work(squall, ranks, sides, residual, work):
    metrics = squall.report("hpcg", *extents(*sides), ranks=ranks)["metrics"]
    assert metrics["reference_residual"] == pytest.approx(residual, rel=1e-5, abs=0)
    assert metrics["residual"] <= metrics["reference_residual"] and metrics["iterations"] <= 54
    start = 4 * metrics["equations"] + 2 * metrics["nonzeros"]
    of_fifty = (metrics["flops_a_set"] - start) * 50 / metrics["iterations"] + start
    assert of_fifty == pytest.approx(work, rel=1e-5)
    assert metrics["bytes_a_row"] < 500


def test_the_result_file_has_the_references_figures_and_claims_no_more(squall):
    done = squall.run("hpcg", *extents(32, 24, 16), "--kernels", "reference", ranks=2)
    found = result_file()
    expected = {
        "Global Problem Dimensions::Global nx": "64",
        "Processor Dimensions::npx": "2",
        "Linear System Information::Number of Nonzero Terms": "611800",
        "Multigrid Information::Coarse Grids::Number of Nonzero Terms": "616",
        "Spectral Convergence Tests::Unpreconditioned::Maximum iteration count": "11",
        "Iteration Count Information::Optimized CG iterations per set": "50",
        "Floating Point Operations Summary::Raw DDOT": "7.42195e+06",
        "Floating Point Operations Summary::Raw MG": "3.44859e+08",
        "Floating Point Operations Summary::Total": "4.22107e+08",
    }
    assert {key: found[key] for key in expected} == expected
    seconds = float(found["Benchmark Time Summary::Total"])
    moved = [float(found[f"GB/s Summary::Raw {way} B/W"]) * seconds for way in ("Read", "Write")]
    assert moved == pytest.approx([2.60601, 0.602526], rel=1e-4)
    assert f"{VALID}={found[VALID]}\n" in done.stdout
    assert "is not official. The run is too short and too small" in found["Final Summary::Standing"]


def test_one_layout_has_one_digest_in_every_set_and_on_every_path(squall):
    def run(*flags, ranks=2, threads=1):
        env = os.environ | {"OMP_NUM_THREADS": str(threads)}
        return squall.report("hpcg", *extents(24, 16, 16), *flags, ranks=ranks, env=env)

    usual = run("--output", "x.nc")
    assert run(threads=3)["digest"] == usual["digest"] != run("--npz=2")["digest"]
    long = run("--rt=0.3", ranks=1)
    assert long["metrics"]["timed_seconds"] >= 0.3 and checks(long)["repeats"]["passed"]
    assert run("--loopback", ranks=1, threads=2)["digest"] == long["digest"]
    with netCDF4.Dataset("x.nc") as file:
        assert file["x"].shape == (16, 16, 48) and abs(file["x"][:] - 1).max() < 1e-12
    assert len(list(Path().glob("HPCG-Benchmark*"))) == 5


@pytest.mark.parametrize(
    ("fault", "failures"),
    [
        ("unsymmetric", {"symmetry_cycle", "strict_symmetry_cycle"}),
        ("skip-colour", {"spectral_cycle", "converged"}),
    ],
)
def test_a_spoilt_smoother_makes_the_run_invalid(squall, fault, failures):
    report = squall.report("hpcg", "--nx=16", "--inject", fault, ranks=2, code=2)
    assert failures <= failed_checks(report) and checks(report)["symmetry"]["passed"]
    assert report["metrics"]["gflops_rating"] == 0
    assert VALID not in result_file() and "FAILED" in result_file().values()


def test_the_input_file_is_read_unless_a_size_is_given(squall):
    text = HEADING + "16\t24 16  # nx ny nz\n0.01 seconds\n1 2 1\n"
    Path("hpcg.dat").write_text(text, "utf-8-sig", newline="\r\n")
    report = squall.report("hpcg", ranks=2)
    assert [report["problem"][key] for key in ("nx", "ny", "nz")] == [16, 24, 16]
    assert report["metrics"]["npy"] == 2
    assert "hpcg.dat" in notes(report, "assumed")
    assert squall.describe("hpcg")["least_seconds"] == 0.01
    report = squall.report("hpcg", "--memory-share", 1e-9)
    assert report["problem"]["ny"] == 16 and "hpcg.dat" in notes(report, "ignored")
    settings = squall.describe("hpcg", "hpcg.dat", "--nz=32", "--rt=0")["settings"]
    assert [settings[key] for key in ("nx", "ny", "nz", "rt")] == [16, 24, 32, 0]
    settings = squall.describe("hpcg", 24, 32, 40, 7, "--npx", 1)["settings"]
    assert [settings[key] for key in ("nx", "ny", "nz", "rt", "npx")] == [24, 32, 40, 7, 1]
    Path("hpcg.dat").unlink()
    assert squall.describe("hpcg", "--ny=32", "--nz=24")["settings"]["nx"] == 32


@pytest.mark.parametrize(
    ("flags", "dat", "cause"),
    [
        (["--nx=100"], "", "the nearest are 96 and 104"),
        (["--nx=8"], "", "at least 16"),
        (extents(16, 16, 136), "", "shortest side at least 24, or its longest at most 128"),
        (["--nx=1000"], "", "too large for memory"),
        (["--nx=1008"], "", "more than 10^9 points"),
        (["--nx=16", "--npx=2", "--npy=2"], "", "no box of 2 ranks has npx = 2, npy = 2"),
        (["--nx=16", "--memory-share=0.1"], "", "--memory-share"),
        (["--nx=16", "--result=no/r.txt"], "", "no/r.txt"),
        (["--dat=hpcg.dat", "--result=hpcg.dat"], HEADING + "16 16 16\n0\n", "hpcg.dat"),
        ([], "16 16 16\n60\n", "hpcg.dat:1: HPCG ignores the first two lines"),
        ([], HEADING + "16 16\n60\n", "hpcg.dat:3: this line must give the three extents"),
        ([], HEADING + "16 20 16\n60\n", "hpcg.dat:3: 20 is no multiple of 8"),
        ([], "a\rb\r16 16 16\r0\r", "carriage return"),
        ([], HEADING + "16 16 16\n", "ends before the seconds"),
        ([], HEADING + "16 16 16\n1,5\n", 'hpcg.dat:4: "1,5" must be a time'),
        ([], HEADING + "16 16 16\n0\n2 1 1\n7\n", "hpcg.dat:6"),
    ],
)
def test_bad_input_is_refused_at_once(squall, flags, dat, cause):
    if dat:
        Path("hpcg.dat").write_text(dat)
    ranks = 2 if "--npx=2" in flags or ":3: 20" in cause else 1
    assert cause in squall.harmless_refusal("hpcg", *flags, ranks=ranks)


def test_jobs_and_studies_grow_it_by_its_ranks(squall):
    program = [BIN / "squall-hpcg", "--nx=16"]
    squall.run("job", "--site", "slurm", "--weak", "1,2", "--", *program)
    assert "--nx=16" in Path("squall-weak-2.sh").read_text()
    assert "use 10 or 12" in squall.refusal("job", "--site", "slurm", "--weak", 11, "--", *program)
    command = f"{MPIEXEC} -n {{}} {program[0]} --nx=16"
    table = squall.run("study", "scaling", command, "--ranks", 1, 2).stdout
    assert "gflops" in table and "halos" in table
    for ranks in 1, 2:
        squall.run("hpcg", "--nx=16", "--report", f"{ranks}.json", ranks=ranks)
    assert "gflops rating" in squall.run("report", "compare", "1.json", "2.json").stdout
    assert "scaling.png" in squall.run("plot", "--scaling", "1.json", "2.json").stdout


def sign_off(squall, contract, *reports, code):
    Path("c.toml").write_text(contract)
    done = squall.run(
        "report", "sign-off", "c.toml", *reports, "--nodes", socket.gethostname(), code=code
    )
    return done.stdout + done.stderr


def test_a_contract_promises_its_rating_for_one_kind_of_run(squall):
    report = squall.report("hpcg", "--nx=16")
    assert "too short for a submission" in squall.run("report", "verify", "report.json").stdout
    assert "preconditioner" in squall.run("report", "explain", "report.json").stdout
    drafted = squall.run("report", "contract", "report.json").stdout
    assert 'run = "any"' in drafted
    assert "met      hpcg.gflop_per_s" in sign_off(squall, drafted, "report.json", code=0)
    sign_off(
        squall, re.sub(r"gflop_per_s = \S+", "gflop_per_s = 1e6", drafted), "report.json", code=5
    )
    sign_off(squall, drafted.replace("nz = 16", "nz = 24"), "report.json", code=1)
    full = "[hpcg]\ngflop_per_s = 1e-9\nranks = 1\n"
    assert "untested" in sign_off(squall, full, "report.json", code=1)
    assert "needs nx" in sign_off(squall, full + 'run = "any"', "report.json", code=1)

    squall.run("hpcg", "--nx=16", "--inject=unsymmetric", "--report", "drill.json", code=2)
    assert "injected" in sign_off(squall, drafted, "report.json", "drill.json", code=0)
    wrong = json.loads(Path("drill.json").read_text())
    del wrong["problem"]["injected"]
    Path("wrong.json").write_text(json.dumps(wrong))
    sign_off(squall, drafted, "report.json", "wrong.json", code=5)
    for name, value in ("gflops_rating", 1e6), ("is_long_enough", True):
        edited = report | {"metrics": report["metrics"] | {name: value}}
        Path("edited.json").write_text(json.dumps(edited))
        assert name in sign_off(squall, drafted, "edited.json", code=1)
