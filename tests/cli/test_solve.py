"""squall-spmv --solve cg."""

import os
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from conftest import FULL_SIZE, checks

STIFFNESS = Path(os.environ.get("SQUALL_REFERENCE_DIR", ""), "matrices/public/bcsstk13.mtx")
SOLVE = ["spmv", "--solve", "cg", "--repeats", 1]


def write(rows, field="real"):
    entries = [(i, j, v) for i, row in enumerate(rows, 1) for j, v in enumerate(row, 1) if v != 0]
    lines = [f"%%MatrixMarket matrix coordinate {field} general"]
    lines += [f"{len(rows)} {len(rows[0])} {len(entries)}"]
    lines += [f"{i} {j} {v!r}" + " 0" * (field == "complex") for i, j, v in entries]
    Path("a.mtx").write_text("\n".join(lines))
    return ["--matrix", "a.mtx"]


def outcome(report):
    return report["metrics"]["iterations"], report["digest"]


@pytest.mark.parametrize("ranks", [1, 2, 3, 5] if FULL_SIZE else [1, 5])
def test_the_poisson_problem_has_one_digest(squall, ranks):
    report = squall.report(*SOLVE, ranks=ranks)
    assert report["problem"]["generate"] == "poisson27:64"
    assert outcome(report) == (89, "ff107162e9d96ace")


@pytest.mark.skipif(not STIFFNESS.exists(), reason="SQUALL_REFERENCE_DIR is not set")
@pytest.mark.parametrize("ranks", [1, 2, 3, 5] if FULL_SIZE else [1, 3])
def test_a_stiffness_matrix_has_one_digest(squall, ranks):
    command = [*SOLVE, "--matrix", STIFFNESS.resolve()]
    assert outcome(squall.report(*command, ranks=ranks)) == (1422, "22509152a8fa5d33")
    # Here only the plain residual is small, and x is still off by 0.4%.
    early = squall.report(*command, "--max-iterations", 1363, ranks=ranks, code=2)
    assert outcome(early) == (1363, "2b330b5e672af3fb") and early["metrics"]["residual"] < 1e-8


def poisson(points, n):
    near = np.eye(n, k=1) + np.eye(n, k=-1)
    one = np.eye(n)

    def cube(a, b, c):
        return np.kron(np.kron(a, b), c)

    if points == 27:
        return 27 * np.eye(n**3) - cube(one + near, one + near, one + near)
    return 6 * np.eye(n**3) - cube(near, one, one) - cube(one, near, one) - cube(one, one, near)


def textbook(a, b, tolerance):
    x, r = np.zeros_like(b), b
    p = z = r / np.diag(a)
    iterations = 0
    norm, d = np.linalg.norm, np.diag(a)
    while norm(r) > tolerance * norm(b) or norm(r / d) > tolerance * norm(b / d):
        rz, q = r @ z, a @ p
        alpha = rz / (p @ q)
        x, r = x + alpha * p, r - alpha * q
        z = r / np.diag(a)
        p = z + (r @ z) / rz * p
        iterations += 1
    return x, iterations


@pytest.mark.parametrize("matrix", ["poisson7:9", "poisson27:9", "uneven diagonal"])
def test_it_takes_the_steps_of_the_textbook(squall, matrix):
    a, flags = poisson(27 if "27" in matrix else 7, 9), ["--generate", matrix]
    if matrix == "uneven diagonal":
        scales = 2.0 ** np.random.default_rng(1).integers(-3, 4, len(a))
        a = a * np.outer(scales, scales)
        flags = write(a.tolist())
    usual = 1 + np.arange(len(a)) % 7 / 8
    b = a @ usual
    metrics = squall.report(*SOLVE, *flags, "--tolerance", 1e-5, "--output", "x.nc")["metrics"]
    x = np.asarray(netCDF4.Dataset("x.nc")["x"][:])
    expected, iterations = textbook(a, b, 1e-5)
    assert metrics["iterations"] == iterations
    assert x == pytest.approx(expected, rel=1e-9)
    assert metrics["residual"] == pytest.approx(np.linalg.norm(b - a @ x) / np.linalg.norm(b))
    assert metrics["solution_error"] == np.abs(x - usual).max()
    assert metrics["seconds_to_solution"] == metrics["seconds"] + metrics["setup_seconds"]


@pytest.mark.parametrize("limits", [["--max-iterations", 3], ["--tolerance", 1e-16]])
def test_no_convergence_is_never_a_pass(squall, limits):
    rows = (1 / np.add.outer(np.arange(40), np.arange(40.0) + 1) - 0.01 + 0.5 * np.eye(40)).tolist()
    flags = [*write(rows), *limits] + ["--max-iterations", 14] * (limits[0] == "--tolerance")
    report = squall.report(*SOLVE, *flags, code=2)
    assert report["metrics"]["residual"] > report["problem"]["tolerance"]
    assert "--max-iterations" in checks(report)["converged"]["note"]


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_scale_of_a_matrix_does_not_matter(squall, scale):
    rows = [[2 * scale, scale * (1 + 2e-16)], [scale, 3 * scale]]  # symmetric but for rounding
    assert squall.report(*SOLVE, *write(rows))["metrics"]["solution_error"] < 1e-14


@pytest.mark.parametrize(
    ("rows", "ranks", "cause"),
    [
        ([[1, 0, 2], [0, 1, 0]], 1, "not square: it is 2 x 3"),
        ([[4, 0, 1], [0, 4, 0], [0, 0, 4]], 3, "not symmetric: entries (1, 3) and (3, 1) differ"),
        ([[4, 1], [1.001, 4]], 1, "not symmetric"),
        ([[1, 0], [0, 0]], 2, "not positive definite: its diagonal entry (2, 2) is 0"),
        ([[1, -3], [-3, 1]], 2, "not positive definite: in iteration 1,"),
        ([[81, -72], [-72, 64]], 1, "not positive definite: it takes the usual x to zero"),
        ([[1, 0], [0, float("nan")]], 1, "not finite: entry (2, 2)"),
        ([[1e308, 0], [0, 1e308]], 1, "overflowed"),
    ],
)
def test_a_matrix_that_it_cannot_take_is_refused_with_the_cause(squall, rows, ranks, cause):
    assert cause in squall.refusal(*SOLVE, *write(rows), ranks=ranks)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("penalty", [1e10, 1e30])
def test_penalty_rows_do_not_hide_the_rest(squall, penalty, ranks):
    a = 2 * np.eye(12) - np.eye(12, k=1) - np.eye(12, k=-1)
    a[0, 0] = a[-1, -1] = penalty
    metrics = squall.report(*SOLVE, *write(a.tolist()), ranks=ranks)["metrics"]
    assert metrics["solution_error"] < 1e-9 and metrics["scaled_residual"] <= 1e-8


@pytest.mark.parametrize("ranks", [1, 2])
def test_symmetry_depends_neither_on_the_order_of_entries_nor_on_the_last_bit(squall, ranks):
    parts = ["1 2 0.1", "1 2 0.2", "1 2 0.3", "2 1 0.3", "2 1 0.2", "2 1 0.1"]
    for entries in (["1 1 1e-6", "2 2 1e9", *parts], [*reversed(parts), "2 2 1e-6", "1 1 1e9"]):
        lines = ["%%MatrixMarket matrix coordinate real general", "2 2 8", *entries]
        Path("a.mtx").write_text("\n".join(lines))
        squall.run(*SOLVE, "--matrix", "a.mtx", ranks=ranks)


def test_other_misuses_are_refused(squall):
    assert "complex" in squall.refusal(*SOLVE, *write([[1]], "complex"))
    assert "needs --solve cg" in squall.refusal("spmv", "--tolerance", 1e-3)
    assert "cg" in squall.refusal("spmv", "--solve", "gmres")


GAUSS_SEIDEL = [*SOLVE, "--preconditioner", "gauss-seidel"]


def test_gauss_seidel_gives_the_iterate_of_the_textbook_in_red_and_black(squall):
    a = poisson(7, 5)
    order = np.argsort(np.arange(125) % 2, kind="stable")
    lower = np.tril(a[order][:, order])
    m = np.empty_like(a)
    m[np.ix_(order, order)] = lower @ lower.T / 6
    r = a @ (1 + np.arange(125) % 7 / 8)
    x, p, last = 0, 0, 1
    for _ in range(3):
        z = np.linalg.solve(m, r)
        p, last = z + (r @ z) / last * p, r @ z
        step = last / (p @ a @ p)
        x, r = x + step * p, r - step * a @ p
    flags = "--generate", "poisson7:5", "--max-iterations", 3, "--output", "x.nc"
    assert squall.report(*GAUSS_SEIDEL, *flags, code=2)["metrics"]["format"].startswith("2 colours")
    np.testing.assert_allclose(netCDF4.Dataset("x.nc")["x"][:], x, rtol=1e-13)


@pytest.mark.skipif(not STIFFNESS.exists(), reason="SQUALL_REFERENCE_DIR is not set")
def test_gauss_seidel_needs_fewer_iterations_and_has_one_digest_for_each_split(squall):
    command = [*GAUSS_SEIDEL, "--matrix", STIFFNESS.resolve()]
    one = squall.report(*command)
    assert (
        outcome(one) == (544, "488caa37568a53b3")
        and one["problem"]["preconditioner"] == "gauss-seidel"
    )
    threads = os.environ | {"OMP_NUM_THREADS": "2"}
    assert outcome(squall.report(*command, "--loopback", env=threads)) == outcome(one)
    assert squall.report(*command, ranks=3)["metrics"]["iterations"] < 1000


def test_gauss_seidel_takes_what_jacobi_takes_and_refuses_the_rest(squall):
    for rows in [[2]], [[2, 0], [0, 3]], [[2, 1], [1, 3]]:
        assert squall.report(*GAUSS_SEIDEL, *write(rows), ranks=3)["verdict"] == "pass"
    assert "not symmetric" in squall.refusal(*GAUSS_SEIDEL, *write([[2, 1], [0, 3]]), ranks=2)
    assert "positive definite" in squall.refusal(*GAUSS_SEIDEL, *write([[1, 3], [3, 1]]))
    assert "format of its own" in squall.refusal(*GAUSS_SEIDEL, "--kernels", "sell")
    assert "needs --solve" in squall.refusal("spmv", "--preconditioner", "jacobi")
