"""What a modeller looks at: the storm's swaths, its sounding and its pictures."""

import re
import shutil
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray
from conftest import ROOT, notes
from inputs import write_text

GRID = ["--nx", 12, "--ny", 9, "--nz", 8, "--length", 12000, "--width", 10800, "--height", 6400]
STORM = [*GRID, "--bubble=6,5000,4000,1400,5000,4000,1400", "--dt", 8]
SWATHS = ["updraft_helicity_max", "w_max_swath", "wind_max_swath"]


def test_the_variables_follow_from_the_winds_and_the_swaths_miss_no_step(squall):
    flags = [*STORM, "--time", 480, "--variables", "all"]
    squall.run("storm", *flags, "--output-every", 8, "--output", "all.nc")
    squall.run("storm", *STORM, "--time", 240, "--checkpoint", "c.nc", ranks=2)
    squall.run("storm", "--restart", "c.nc", "--time", 480, "--output", "last.nc", ranks=3)
    with xarray.open_dataset("all.nc") as air, xarray.open_dataset("last.nc") as last:
        dv_dx = (air.vwnd.roll(x=-1) - air.vwnd.roll(x=1)) / 2000
        du_dy = (air.uwnd.roll(y=-1) - air.uwnd.roll(y=1)) / 2400
        assert np.allclose(air.vorticity, dv_dx - du_dy, rtol=0, atol=1e-17)
        depths = xarray.DataArray([0, 0, 400, 800, 800, 800, 200, 0], dims="z")
        helicity = (depths * air.wwnd * air.vorticity).sum("z")
        assert np.allclose(air.updraft_helicity, helicity) and helicity.max() > 1
        assert air.composite_reflectivity.equals(air.reflectivity.max("z"))
        now = helicity, air.wwnd.max("z"), np.hypot(air.uwnd, air.vwnd)[:, 0]
        for name, values in zip(SWATHS, now, strict=True):
            assert np.allclose(air[name], np.maximum.accumulate(values.values.clip(0))), name
            assert np.array_equal(last[name][-1], air[name][-1]), name


def test_a_stored_checkpoint_has_no_swaths_and_says_so(squall):
    stored = ROOT / "tests/stored/storm-checkpoint-1.nc"
    report = squall.report("storm", "--restart", stored, "--steps", 4, "--checkpoint", "c.nc")
    assert "the swaths begin now" in notes(report, "assumed")


def test_the_soundings_indices_are_those_of_metpy(squall, tools):
    from squall_tools.plot.skew_t import sounding_figure

    sounding = ROOT / "inputs/moist.sounding"
    saved = write_text("s", "\ufeff# mine\n" + sounding.read_text().replace("\n", "\r\n"))
    (words,) = (text.get_text().replace("−", "-") for text in sounding_figure(Path(saved)).texts)
    cape, inhibition, shear = map(float, re.findall(r"  (-?[\d.]+) ", words))
    done = squall.run("storm", *STORM, "--sounding", sounding, "--steps", 0)
    printed = re.search(r"CAPE (\S+) J/kg, inhibition (\S+) J/kg, .* km (\S+) m/s", done.stdout)
    assert float(printed[1]) == pytest.approx(cape, rel=0.1) and cape > 1000
    assert float(printed[2]) == pytest.approx(inhibition, abs=8) and inhibition < -10
    assert float(printed[3]) == shear
    usual = squall.report("storm", *STORM, "--steps", 0, "--output", "s.nc")["metrics"]
    assert usual["shear_0_6km"] == pytest.approx(np.hypot(31, 7))
    squall.run("plot", "--sounding", "s.nc")
    assert Path("sounding.png").stat().st_size > 50000
    write_text("s", "1000 300 14\n250 300 14 0 0\n200 301 9 0 0\n")
    assert "s:3: the heights must rise" in squall.harmless_refusal("plot", "--sounding", "s")
    write_text("s", "1000 300 14\n250 300 14 0 0\n#REF! 301 9 0 0\n")
    assert "s:3: it must hold the height" in squall.harmless_refusal("plot", "--sounding", "s")


def test_a_run_says_when_its_bubble_has_started_no_storm(squall):
    weak = ["--bubble=0.1,5000,4000,1400,5000,4000,1400", "--time", 1200]
    assert "has started no storm" in squall.run("storm", *GRID, *weak).stdout
    assert squall.report("storm", *STORM, "--time", 1200)["metrics"]["has_storm"]


def test_noise_follows_its_seed_and_a_line_without_it_says_that_it_is_copies(squall):
    line = [*GRID, "--bubble", "3,5000,0,2000,4000,inf,1500", "--steps", 0]
    assert "copies of one slice" in notes(
        squall.report("storm", *line, "--output", "0.nc"), "assumed"
    )
    one = squall.report("storm", *line, "--noise", 0.25, "--output", "1.nc")
    other = squall.report("storm", *line, "--noise", 0.25, "--seed", 1)
    assert notes(one, "assumed") == "" and one["digest"] != other["digest"]
    with netCDF4.Dataset("0.nc") as plain, netCDF4.Dataset("1.nc") as noisy:
        noise = np.array(noisy["theta"][0] - plain["theta"][0])
    assert 0.24 < abs(noise).max() <= 0.25 and len(np.unique(noise)) == noise.size
    assert noise.std() == pytest.approx(0.25 / np.sqrt(3), rel=0.05) and abs(noise.mean()) < 0.02
    squall.run("storm", "--nx", 16, "--ny", 16, "--bubble", "none", "--noise", 1, "--time", 600)


@pytest.fixture
def storm(squall):
    files = ["--output", "s.nc", "--parcel-output", "p.nc", "--parcels", 400, "--wind", "30,0"]
    squall.run("storm", *STORM, *files, "--time", 600, "--output-every", 120)


def bar_labels(picture):
    return [axes.get_ylabel().replace("\n", " ") for axes in picture.figure.axes[1:]]


def test_water_is_blue_and_every_overlay_has_its_key(squall, storm, draw):
    rain = draw("s.nc", "--variable", "rain", "--arrows", "--contours", "qc", "--section", "z=2km")
    red, _, blue, _ = rain.scale.cmap(0.9)
    assert blue > red and rain.scale.to_rgba(0) == (1, 1, 1, 1)
    assert bar_labels(rain) == ["rain on the ground (kg m⁻²)"] and not rain.axes.texts
    (key,) = rain.axes.get_legend().get_texts()
    assert re.fullmatch(r"cloud water mixing ratio at z = 2000 m: 0?\.?\d.* g kg⁻¹", key.get_text())
    with netCDF4.Dataset("s.nc") as data:
        assert np.array_equal(rain.overlays[1].vectors(5)[0], data["uwnd"][-1, 2])
        lowest = draw("s.nc", "--variable", "rain", "--arrows").overlays[0]
        assert np.array_equal(lowest.vectors(5)[0], data["uwnd"][-1, 0])
    assert bar_labels(draw("s.nc")) == ["potential temperature departure (K)"]
    assert "less its mean" in bar_labels(draw("s.nc", "--variable", "uwnd", "--departure"))[0]


def test_paths_are_drawn_alone_or_over_a_field_and_never_across_the_domain(squall, storm, draw):
    alone = draw("p.nc", "--variable", "wwnd", "--paths", "30")
    with netCDF4.Dataset("p.nc") as data:
        assert set(alone.paths.chosen) == set(np.argsort(-np.ptp(data["z"][:], axis=0))[:30])
    assert alone.planes == [("x", "y"), ("x", "z")] and "vertical wind" in bar_labels(alone)[-1]
    over = draw("s.nc", "--variable", "rain", "--trajectories", "p.nc", "--record", "3")
    (key,) = over.axes.get_legend().get_texts()
    segments = np.array(over.axes.collections[0].get_segments())
    assert "150 of 400" in key.get_text() and 3 * 150 < len(segments) < 5 * 150
    assert abs(np.diff(segments[:, :, 0])).max() < 6
    squall.run("plot", "p.nc", "--section", "x", "-o", "p.gif")
    assert "only for a field" in squall.harmless_refusal("plot", "p.nc", "--arrows")
    assert "no trajectories" in squall.harmless_refusal("plot", "s.nc", "--trajectories", "s.nc")


def test_the_rain_of_a_run_in_two_dimensions_is_a_curve(squall, draw):
    squall.run("storm", *STORM, "--ny", 1, "--time", 600, "--output", "s.nc")
    (curve,) = draw("s.nc", "--variable", "rain").axes.lines
    with netCDF4.Dataset("s.nc") as data:
        assert np.array_equal(curve.get_ydata(), data["rain"][-1, 0])


def test_the_legend_of_series_tells_the_runs_apart_and_covers_no_curve(storm, tools):
    from squall_tools.plot.series import series_figure

    paths = [Path(folder, "out.nc") for folder in ("a", "b")]
    for path in paths:
        path.parent.mkdir()
        shutil.copy("s.nc", path)
    figure = series_figure(paths)
    figure.savefig("p.png")
    (legend,) = filter(None, (axes.get_legend() for axes in figure.axes))
    assert [text.get_text() for text in legend.get_texts()] == ["a/out.nc", "b/out.nc"]
    assert not any(legend.get_window_extent().overlaps(axes.bbox) for axes in figure.axes)
