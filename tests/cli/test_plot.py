import csv
import json
import subprocess
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray
from inputs import KELVIN, WARM, write_fields
from PIL import Image


def test_output_opens_with_axes_and_units_and_can_be_drawn(squall):
    squall.run("weather", "--nx", 40, "--time", 20, "--output-every", 10, "--output", "o.nc")
    data = xarray.open_dataset("o.nc")
    assert data["theta"].dims == ("t", "z", "x") and data["theta"].units == "K"
    assert list(data["t"]) == [0, 10, 20] and data["x"][0] == 250 and data["z"].units == "m"
    assert b'wwnd:units = "m s-1"' in subprocess.check_output(["ncdump", "-h", "o.nc"])

    squall.run("plot", "o.nc")
    assert len(Image.open("o.png").convert("RGB").getcolors(10**6)) > 100
    squall.run("plot", "o.nc", "--output", "o.gif")
    assert Image.open("o.gif").n_frames == 3
    assert "it has: dens" in squall.refusal("plot", "o.nc", "--variable", "rain")
    assert "also an input" in squall.refusal("plot", "o.nc", "--output", "o.nc")


def test_reports_become_tables_and_charts(squall):
    report = squall.report("weather", "--nx", 24, "--steps", 2)
    rates = {("A", "tuned"): 8, ("A", "staged"): 2, ("=B", "tuned"): 3, ("=B", "staged"): 6}
    for n, ((model, kernels), rate) in enumerate(rates.items()):
        report["machine"]["devices"][0]["model"] = model
        report["problem"]["kernels"] = kernels
        report["metrics"]["cell_steps_per_second"] = rate
        Path(f"{n}.json").write_text(json.dumps(report))
    files = [f"{n}.json" for n in range(4)]

    table = squall.run("plot", "--portability", *files, "--csv", "p.csv").stdout
    assert "| staged | 100.0% | 25.0% | 40.0% |" in table
    assert "| tuned | 50.0% | 100.0% | 66.7% |" in table
    assert "| staged | - | 25.0% | 0.0% |" in squall.run("plot", "--portability", *files[:3]).stdout
    rows = list(csv.reader(Path("p.csv").read_text().splitlines()))
    assert rows[0] == ["problem", "platform", "application", "fom"] and rows[3][1][:3] == "'=B"
    for chart in ("roofline", "scaling"):
        squall.run("plot", f"--{chart}", *files)
        assert Image.open(f"{chart}.png").width > 500
    assert "p.csv is not a whole report" in squall.refusal("plot", "--scaling", "p.csv")


def test_strong_and_weak_series_are_told_apart(tools):
    from squall_tools.files.runs import Run
    from squall_tools.plot import InputError
    from squall_tools.plot.scaling_series import series_of

    def run(size, ranks, rate):
        work = {"a": 1, "b": 4}[size] / ranks
        return Run("", {"n": size}, ranks=ranks, rate=rate, sizes=["n"], work_a_rank=work)

    def series(*runs):
        found = series_of([run(*each) for each in runs])
        return {name: [(run.ranks, run.rate) for run in own] for name, own in found}

    strong = [("a", 4, 30), ("a", 1, 10)]
    assert series(*strong) == {"a, strong": [(1, 10), (4, 30)]}
    assert series(("b", 4, 39), ("a", 1, 10)) == {"a, weak": [(1, 10), (4, 39)]}
    assert series(*strong, ("a", 1, 11), ("b", 4, 39)) == {
        "a, strong": [(1, 11), (4, 30)],
        "a, weak": [(1, 11), (4, 39)],
    }
    with pytest.raises(InputError, match="equal ranks"):
        series(("a", 1, 10), ("b", 1, 10))


def test_unrelated_runs_make_no_weak_series(squall):
    def run(name, *flags, ranks=2):
        squall.run("weather", *flags, "--report", name, ranks=ranks)
        return name

    one = run("one.json", "--nx", 24, "--nz", 24, "--steps", 4, ranks=1)
    wide = ["--nx", 48, "--nz", 24]
    longer = run("longer.json", *wide, "--steps", 6)
    assert "work a rank is 2.3e+03 in one" in squall.refusal("plot", "--scaling", one, longer)
    other = run("other.json", *wide, "--steps", 4, "--viscosity", 1)
    assert "more than the size" in squall.refusal("plot", "--scaling", one, other)
    done = squall.run("plot", "--scaling", one, longer, run("two.json", *wide, "--steps", 4))
    assert done.stderr.count("is left out") == 1


def test_runs_with_other_physics_are_not_ranked_as_one_problem(squall):
    for viscosity, kernels in ((0, "tuned"), (50, "staged")):
        flags = ["--nx", 24, "--steps", 2, "--viscosity", viscosity, "--kernels", kernels]
        squall.run("weather", *flags, "--report", f"{kernels}.json")
    table = squall.run("plot", "--portability", "tuned.json", "staged.json").stdout
    assert table.count("| portability |") == 2 and table.count("| 100.0% | 100.0% |") == 2
    assert "viscosity=50" in table


def write_history(name, times, since, growth):
    """A bubble that grows by `growth` of itself from the first record to the last."""
    theta = WARM * (1 + growth * np.linspace(0, 1, len(times))[:, None, None])
    write_fields(name, t=("t", times, {"units": since}), theta=("t z x", theta, KELVIN), uwnd=None)


@pytest.mark.parametrize(
    ("times", "since"),
    [
        ([0, 1, 2, 3, 4], "minutes since 2020-06-01 00:00:00"),
        ([3600, 3660, 3720, 3780, 3840], "seconds since 2020-05-31 23:00:00"),
    ],
)
def test_records_are_matched_by_their_times_in_any_units(squall, draw, times, since):
    write_history("a.nc", [0, 60, 120, 180, 240], "seconds since 2020-06-01 00:00:00", 0)
    write_history("b.nc", times, since, 0.5)
    picture = draw("a.nc", "--minus", "b.nc")
    assert np.allclose(picture.image.get_array(), -WARM / 2) and "240 s" in picture.axes.get_title()


def test_fields_without_records_and_with_other_axes_are_drawn(squall, draw):
    write_fields("plain.nc")
    assert np.array_equal(draw("plain.nc").image.get_array(), WARM)
    turned = {"x": None, "z": None, "uwnd": None, "theta": ("a b", WARM.T, KELVIN)}
    axes = {
        name: (name, np.arange(n) + 0.5, {"units": "kilometers", "axis": axis})
        for name, n, axis in (("a", 24, "X"), ("b", 12, "Z"))
    }
    write_fields("turned.nc", **turned, **axes)
    assert np.array_equal(draw("turned.nc").image.get_array(), WARM)


def test_fifteen_thousand_records_are_matched(squall, draw):
    for name, growth in (("a.nc", 0), ("b.nc", 1)):
        write_history(name, np.arange(15000.0), "s", growth)
    assert np.allclose(draw("a.nc", "--minus", "b.nc").image.get_array(), -WARM)


def test_arrows_find_a_staggered_velocity_by_its_standard_name(squall, draw):
    places = {"x": np.arange(4) + 0.5, "x_face": np.arange(5), "y": np.arange(3) + 0.5}
    with netCDF4.Dataset("o.nc", "w") as data:
        for name, values in places.items():
            data.createDimension(name, len(values))
            data.createVariable(name, "f8", name)[:] = values
            data[name].setncatts({"axis": name[0].upper(), "units": "m"})
        for name, along, values, standard_name, units in [
            ("h", "x", 1, "sea_floor_depth", "m"),
            ("east", "x_face", 100 * places["x_face"], "sea_water_x_velocity", "cm s-1"),
            ("north", "x", 7, "northward_sea_water_velocity", "m s-1"),
        ]:
            data.createVariable(name, "f8", ("y", along))[:] = values
            data[name].setncatts({"standard_name": standard_name, "units": units})
    across, up = draw("o.nc", "--arrows").overlays[0].vectors(0)
    assert np.allclose(across, places["x"]) and np.allclose(up, 7) and across.shape == (3, 4)
    assert "cannot be converted" in squall.refusal("plot", "o.nc", "--arrows-of", "h,north")
    assert "two fields" in squall.refusal("plot", "o.nc", "--arrows-of", "east")
