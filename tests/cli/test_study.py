"""squall-study, and the pictures of a study."""

import csv
from pathlib import Path

import numpy as np
import pytest
import xarray
from conftest import BIN, MPIEXEC, ROOT
from PIL import Image

WEATHER = f"'{BIN}/squall-weather'"


def rows_of(squall, *flags):
    printed = squall.run("study", *flags, "--csv", "s.csv").stdout
    rows = list(csv.DictReader(Path("s.csv").read_text().splitlines()))
    assert len(printed.splitlines()) == len(rows) + 2 and not list(Path().glob(".squall*"))
    return rows


def test_convergence_is_measured_against_the_exact_wave_or_the_next_grid(squall):
    wave = f"{WEATHER} {ROOT}/inputs/exact-wave.toml"
    coarse, fine = rows_of(squall, "convergence", wave, "--grids", 80, 160)
    assert coarse["order_dens"] == "" and float(fine["order_dens"]) == pytest.approx(2.04, abs=0.01)

    thermal = f"{WEATHER} --nx 36 --nz 12 --time 20"
    rows = rows_of(squall, "convergence", thermal, "--grids", 24, 48, "--variable", "wwnd")
    for row in rows:
        grid = ["--nx", row["nx"], "--nz", row["nz"]]
        squall.run("weather", *grid, "--time", 20, "--output", f"{row['nz']}.nc")
    coarse, fine = (xarray.load_dataset(f"{nz}.nc").wwnd[-1] for nz in (8, 16))
    change = np.sqrt(((fine.coarsen(x=2, z=2).mean().values - coarse.values) ** 2).mean())
    assert float(rows[1]["change_wwnd"]) == pytest.approx(change, rel=1e-12)


def test_a_weak_series_keeps_the_work_of_a_rank(squall):
    flags = ["--ranks", 1, 4, "--nx", 48, "--steps", 2, "--weak", "--independent", WEATHER]
    with pytest.MonkeyPatch.context() as patch:  # Isolated copies of Open MPI disturb each other.
        patch.delenv("OMPI_MCA_ess_singleton_isolated", raising=False)
        one, four = rows_of(squall, "scaling", f"{MPIEXEC} -n {{}} {WEATHER}", *flags)
    assert (one["nx"], four["nx"], float(one["efficiency"])) == ("24", "48", 1)
    gain = float(four["cell_steps_per_second"]) / float(one["cell_steps_per_second"])
    assert float(four["efficiency"]) == pytest.approx(gain / 4) and "independent_efficiency" in four
    losses = [float(value) for name, value in four.items() if name.startswith("lost_to_")]
    assert len(losses) == 4 and sum(losses) == pytest.approx(1 - gain / 4)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["convergence", WEATHER, "--grids", 24, 36], "twice the one before"),
        (["convergence", f"{WEATHER} --steps 2", "--grids", 12, 24], "end at different times"),
        (["convergence", f"{WEATHER} --cfl 9", "--grids", 24, 48], "exit code 2"),
        (["scaling", WEATHER], "must have {}"),
        (["scaling", f"env N={{}} {WEATHER}", "--ranks", 2, "--nx", 24], "on 1 ranks, not 2"),
    ],
)
def test_a_study_that_would_mislead_is_refused(squall, flags, cause):
    assert cause in squall.refusal("study", *flags)


def test_a_picture_shows_what_its_flags_ask_for(squall, draw):
    from matplotlib.quiver import Quiver

    from squall_tools.plot import InputError, series

    waves = ["weather", "--case", "gravity-waves", "--nx", 64, "--time", 100]
    squall.run(*waves, "--output", "a.nc", "--output-every", 25)
    squall.run(*waves, "--output", "b.nc", "--output-every", 50, "--updraft", 0.1)
    a, b = (xarray.load_dataset(name, decode_timedelta=False) for name in ("a.nc", "b.nc"))

    whole = draw("a.nc", "--variable", "uwnd").image
    assert whole.get_clim() == (a.uwnd[-1].min(), a.uwnd[-1].max())
    eddies = draw("a.nc", "--variable", "uwnd", "--departure", "--arrows")
    departure = (a.uwnd[-1] - a.uwnd[-1].mean("x")).values
    assert np.allclose(eddies.image.get_array(), departure, atol=1e-12)
    (arrows,) = (each for each in eddies.axes.collections if isinstance(each, Quiver))
    assert np.allclose(arrows.U, departure[1::2, 1::2].ravel(), atol=1e-12)
    assert np.allclose(arrows.V, a.wwnd[-1, 1::2, 1::2].values.ravel())

    lines = ["--contours", "wwnd", "--levels", "-1e-2,99"]
    change = draw("a.nc", "--minus", "b.nc", "--record", "1", "--range", "-1e-1", "0.3", *lines)
    assert np.array_equal(change.image.get_array(), a.theta[2] - b.theta[1].values)
    assert change.image.get_clim() == (-0.1, 0.3)
    assert min(change.image.to_rgba(np.zeros(1))[0]) > 0.95  # Zero is white.
    (key,) = change.axes.get_legend().get_texts()
    assert key.get_text().startswith("difference in vertical wind: −0.01, 99 m s⁻¹")

    b.isel(x=slice(32)).to_netcdf("half.nc")
    with pytest.raises(InputError, match="different cells in x"):
        draw("a.nc", "--minus", "half.nc")
    panels = series.series_figure([Path("a.nc"), Path("b.nc")]).axes
    assert np.array_equal(panels[3].lines[3].get_ydata(), b.w_max)
    with pytest.raises(InputError, match="no time series"):
        series.series_figure([ROOT / "tests/stored/output-1.nc"])

    squall.run("plot", "a.nc", "--minus", "b.nc", "--arrows", *lines[:2], "--output", "d.gif")
    assert Image.open("d.gif").n_frames == 3
