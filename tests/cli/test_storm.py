"""squall-storm as a user runs it: its files, its restarts and its refusals."""

import re
import shutil
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray
from conftest import ROOT, checks, failed_checks, notes
from inputs import write_text

DECK = ROOT / "inputs/small-storm.toml"
# It rains at once.
RAINY = [
    *("--nx", 12, "--ny", 9, "--nz", 10, "--length", 12000, "--width", 10800, "--height", 5000),
    *("--bubble=-10,5000,4000,1400,5000,4000,1400", "--dt", 4),
]
SOUNDING = """1000 300 14
250 300.3 14 -8 -3
1200 302.4 13.5 -5 1
3000 307.6 6.8 4 3.5
6000 318 1.7 21 3.5
"""


def test_the_output_has_the_storm_with_its_units_and_series(squall):
    report = squall.report("storm", *RAINY, "--time", 90, "--output-every", 40, "--output", "s.nc")
    metrics = report["metrics"]
    with xarray.open_dataset("s.nc", decode_times=False, decode_timedelta=False) as data:
        assert list(data.t) == [0, 40, 80, 90]
        for name in "uwnd vwnd wwnd theta qv qc qr reflectivity".split():
            assert data[name].dims == ("t", "z", "y", "x") and data[name].units
        assert data.rain.dims == ("t", "y", "x") and data.w_max.dims == ("t",)
        assert list(data.y[:2]) == [600, 1800]
        first, last = data.isel(t=0), data.isel(t=-1)
        x, y, z = (first.x - 5000 + 6000) % 12000 - 6000, first.y - 4000, first.z - 1400
        radius = np.sqrt((x / 5000) ** 2 + (y / 4000) ** 2 + (z / 1400) ** 2).clip(max=1)
        assert abs(first.theta + 10 * np.cos(np.pi / 2 * radius) ** 2).max() < 1e-12
        assert abs(first.qv - data.qv_background).max() < 1e-17
        for wind in ("uwnd", "vwnd"):
            assert abs(first[wind] - data[f"{wind}_background"]).max() < 0.1
        assert float(last.w_max) == metrics["w_max"] > 0.5
        assert float(last.rain.sum()) * 1000 * 1200 == pytest.approx(metrics["rain_kg"], rel=1e-12)
        wet = last.qr > 1e-6
        dbz = 10 * np.log10(3.63e9 * (data.dens_background * last.qr.where(wet)) ** 1.75)
        assert wet.any() and abs(last.reflectivity - dbz).max() < 0.4
    assert metrics["rain_kg"] > 1000 and abs(metrics["d_water"]) < 1e-14
    assert metrics["simulated_per_second"] == pytest.approx(90 / metrics["seconds"])
    timers = {timer["path"][-1] for timer in report["timers"]}
    assert {"advection", "sound", "water", "physics", "output"} <= timers


def test_a_restart_on_other_ranks_needs_no_flag_and_gives_the_same_file(squall):
    sounding = write_text("s.txt", SOUNDING)
    flags = [*RAINY, "--sounding", sounding, "--output-every", 20, "--time", 62]
    flags += ["--variables", "VWND, rain", "--variables=qr", "--output-precision", "single"]
    whole = squall.report("storm", *flags, "--output", "whole.nc")
    stop = ["--wall-time", 1e-9, "--checkpoint", "c.nc"]
    first = squall.report("storm", *flags, "--output", "parts.nc", *stop, ranks=3)
    assert not first["metrics"]["finished"]
    Path(sounding).unlink()
    rest = squall.report("storm", "--restart", "c.nc", "--output", "parts.nc", ranks=4)
    assert rest["digest"] == whole["digest"] and rest["metrics"]["first_step"] > 0
    for name in ("d_water", "d_mass", "rain_kg"):
        assert rest["metrics"][name] == whole["metrics"][name]
    with netCDF4.Dataset("whole.nc") as one, netCDF4.Dataset("parts.nc") as other:
        fields = {name: v.dtype for name, v in other.variables.items() if v.ndim > 1}
        assert fields == dict.fromkeys(["vwnd", "qr", "rain"], np.float32)
        for name in one.variables:
            assert np.array_equal(one[name][:], other[name][:]), name
    again = ["--restart", "c.nc", "--output", "parts.nc", "--time", 99]
    assert "precision" in squall.harmless_refusal("storm", *again, "--output-precision", "double")
    assert "no variable qc" in squall.harmless_refusal("storm", *again, "--variables", "qc,qr")


def test_a_stored_checkpoint_and_output_go_on_as_if_never_stopped(squall):
    for name in ("storm-checkpoint-1.nc", "storm-output-1.nc"):
        shutil.copy(ROOT / "tests/stored" / name, name)
    files = ["--restart", "storm-checkpoint-1.nc", "--output", "storm-output-1.nc"]
    report = squall.report("storm", *files, "--steps", 6, "--digest", "c46944ef8c366671")
    assert report["metrics"]["first_step"] == 3 and checks(report)["water"]["passed"]
    with netCDF4.Dataset("storm-output-1.nc") as data:
        assert list(data["t"][:]) == [0, 12, 24]


def test_a_branch_changes_the_physics_and_shortens_a_step_that_is_no_longer_safe(squall):
    squall.run("storm", *RAINY, "--steps", 3, "--checkpoint", "c.nc")
    assert "--branch" in squall.refusal("storm", "--restart", "c.nc", "--viscosity", 50)
    assert "nx=12" in squall.refusal("storm", "--branch", "c.nc", "--nx", 13)
    mild = squall.report("storm", "--branch", "c.nc", "--viscosity", 50, "--time", 24)
    strong = squall.report("storm", "--branch", "c.nc", "--viscosity", 1e5, "--time", 24)
    assert mild["problem"]["dt"] == 4 and strong["problem"]["dt"] < 1
    assert "is not safe" in notes(strong, "assumed")
    assert strong["metrics"]["time"] == 24 and checks(strong)["water"]["passed"]


def test_a_decks_digest_holds_only_for_its_own_problem_and_kernels(squall):
    digest = squall.report("storm", *RAINY, "--steps", 2)["digest"]
    deck = write_text(
        "d.toml",
        "nx = 12\nny = 9\nnz = 10\nlength = 12000\nwidth = 10800\nheight = 5000\n"
        "dt = 4\nsteps = 2\n"
        f"bubble = [-10, 5000, 4000, 1400, 5000, 4000, 1400]\nwind = [0, 0]\ndigest = '{digest}'",
    )
    assert checks(squall.report("storm", deck, "--nx", 12))["digest"]["passed"]
    for flags in (["--kernels", "reference"], ["--viscosity", 1, "--checkpoint", "c.nc"]):
        assert checks(squall.report("storm", deck, *flags))["digest"]["skipped"]
    assert checks(squall.report("storm", deck, "--restart", "c.nc"))["digest"]["skipped"]
    assert failed_checks(squall.report("storm", deck, "--digest", "0" * 16, code=2)) == {"digest"}


def test_a_step_that_the_storm_outgrows_fails_and_its_advice_passes(squall):
    report = squall.report("storm", DECK, "--nz", 60, "--dt", 15, "--checkpoint", "c.nc", code=2)
    assert "stable" in failed_checks(report) and not Path("c.nc").exists()
    advice = re.search(r"--dt (\S+),", checks(report)["stable"]["note"])[1]
    squall.run("storm", DECK, "--nz", 60, "--dt", advice)


def test_the_advice_on_the_step_follows_the_winds_that_the_run_met(squall):
    coarse = ["--nx", 20, "--ny", 20, "--length", 240000, "--width", 240000, "--time", 10800]
    coarse += ["--bubble", "3,120000,120000,1400,30000,30000,1400"]
    report = squall.report("storm", *coarse, "--dt", 60, code=2)
    advice = float(re.search(r"--dt (\S+),", checks(report)["stable"]["note"])[1])
    assert 30 <= advice <= 48
    squall.run("storm", *coarse, "--dt", advice)


@pytest.mark.parametrize(("wind", "dt"), [("40,0", 6), ("90,0", 5)])
def test_a_ripple_in_a_gale_stays_a_ripple_and_has_one_digest_after_a_restart(squall, wind, dt):
    flags = ["--ny", 1, "--nx", 64, "--length", 64000, "--wind", wind]
    flags += ["--bubble", "0.1,32000,0,8000,4000,inf,2000"]
    whole = squall.report("storm", *flags, "--time", 7200)
    assert whole["problem"]["dt"] == dt and whole["metrics"]["w_max"] < 0.01
    assert checks(whole)["noise"]["passed"]
    squall.run("storm", *flags, "--steps", 7, "--checkpoint", "c.nc")
    squall.run("storm", "--restart", "c.nc", "--time", 7200, "--digest", whole["digest"], ranks=2)


def test_the_noise_in_a_stored_run_fails_its_check(squall):
    noisy = ROOT / "tests/stored/storm-checkpoint-1-noisy.nc"
    report = squall.report("storm", "--restart", noisy, "--time", 6000, code=2)
    assert failed_checks(report) == {"noise"} and "alternates" in checks(report)["noise"]["note"]


@pytest.mark.parametrize("app", ["storm", "weather"])
@pytest.mark.parametrize("top", [2000, 22000])
def test_a_sounding_of_the_temperature_is_refused(squall, app, top):
    levels = (f"{z} {max(300 - 0.0065 * z, 215)} 0 5 0\n" for z in range(250, top + 251, 250))
    write_text("s", "1000 300 0\n" + "".join(levels))
    message = squall.harmless_refusal(app, "--sounding", "s", "--height", top)
    assert "must be the potential temperature" in message


def test_a_sounding_may_be_unstable_above_hot_ground(squall):
    desert = "1000 325 2\n10 316 2 0 0\n100 313 2 0 0\n3000 312 2 0 0\n6000 322 1 0 0\n"
    squall.run("storm", *RAINY, "--steps", 1, "--sounding", write_text("s", desert))


def test_the_checks_see_a_state_that_has_lost_water_or_mass(squall):
    """The totals that a checkpoint carries are changed, with a checksum to match."""
    squall.run("storm", *RAINY, "--steps", 1, "--checkpoint", "c.nc")
    with netCDF4.Dataset("c.nc", "a") as data:
        run = re.sub(
            r"(initial-\S+=)(\S+)", lambda m: f"{m[1]}{float(m[2]) * 1.000001}", data.squall_run
        )
        checksum = 0xCBF29CE484222325
        for byte in run.encode():
            checksum = (checksum ^ byte) * 0x100000001B3 % 2**64
        data.squall_run, data.run_checksum = run, f"{checksum:016x}"
    report = squall.report("storm", "--restart", "c.nc", "--steps", 2, code=2)
    assert failed_checks(report) == {"mass", "water"}


def test_a_sounding_gives_its_moisture_and_both_winds_however_it_is_saved(squall):
    flags = [*RAINY, "--steps", 1, "--wind=1,-2", "--sounding"]
    clean = squall.report("storm", *flags, write_text("a", SOUNDING), "--output", "s.nc")
    with netCDF4.Dataset("s.nc") as data:
        z, levels = data["z"][:], np.loadtxt("a", skiprows=1).T
        for name, column, scale, shift in [
            ("qv", 2, 1e-3, 0),
            ("uwnd", 3, 1, 1),
            ("vwnd", 4, 1, -2),
        ]:
            expected = np.interp(z, levels[0], levels[column]) * scale + shift
            assert np.allclose(data[f"{name}_background"][:], expected, rtol=1e-13), name
    Path("b").write_bytes(
        b"\xef\xbb\xbf# z theta\r\n\r\n" + SOUNDING.replace("\n", "\r\n").encode()
    )
    assert squall.report("storm", *flags, "b")["digest"] == clean["digest"]
    assert notes(clean, "ignored") == ""


@pytest.mark.parametrize(
    ("sounding", "cause"),
    [
        (SOUNDING.replace("6.8", "-999"), ":4: the mixing ratio"),
        (SOUNDING.replace("4 3.5", "4 nan"), ":4: v"),
        ("1000 300 0.014\n9000 330 0.001 0 0\n", "kg/kg"),
        (SOUNDING.replace("6000", "4000"), "ends at 4000 m"),
        (SOUNDING.replace("6.8", "45"), "where saturated air holds"),
        (SOUNDING.replace("21", "290"), "speed of sound"),
    ],
)
def test_a_bad_sounding_is_refused(squall, sounding, cause):
    assert cause in squall.harmless_refusal(
        "storm", *RAINY, "--sounding", write_text("s", sounding)
    )


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--nx 4000000 --ny 4000000 --length 4e9 --width 4e9", r"needs \S+ [PE]iB"),
        ("--nz 1025", "1024"),
        ("--case thermal --nx 1", "single column"),
        ("--case thermal --height 40000", "no air above"),
        ("--case supercell --nx 4 --ny 4", "no bubble that touches"),
        ("--bubble 3,64,64,1.4,10,10,1.4", "touches no cell"),
        ("--bubble 3,1e6,0,1400,1e4,1e4,1400", "outside the domain"),
        ("--bubble 3,1000,1400,1e4,1400", "KELVIN,X,Y,Z"),
        ("--wind 5", "U,V"),
        ("--dt 100", "6 s is safe"),
        ("--dt 10 --sound-steps 4", "at least 6"),
        ("--variables qr", "needs --output"),
        ("--variables qr,snow --output s.nc", 'no field "snow"'),
        ("--time 1e15", "limit"),
    ],
)
def test_bad_input_is_refused_at_once(squall, flags, cause):
    assert re.search(cause, squall.harmless_refusal("storm", *flags.split()))


def test_another_programs_checkpoint_and_too_many_ranks_are_refused(squall):
    squall.run("weather", "--nx", 12, "--steps", 1, "--checkpoint", "c.nc")
    assert "not a checkpoint of squall-storm" in squall.refusal(
        "storm", "--restart", "c.nc", ranks=2
    )
    assert "5 ranks" in squall.refusal("storm", *RAINY, ranks=5)


def test_a_weak_series_keeps_the_cells_and_the_step(squall):
    squall.run(
        "job",
        "--site",
        "slurm",
        "--weak",
        "1,4",
        "--",
        squall.folder / "squall-storm",
        "--steps",
        5,
    )
    scripts = "".join(path.read_text() for path in Path().rglob("*.sh"))
    for flag in ("nx.256", "ny.256", "length.256000", "width.256000"):
        assert re.search(flag, scripts)


def test_a_section_takes_units_and_is_refused_if_it_cannot_be_meant(squall, draw):
    squall.run("storm", *RAINY, "--steps", 1, "--output", "s.nc")
    for place in ("y=6.6km", "Y = 6.6 KM", "y=6600", "y=6600m", "y=6.6e3"):
        assert "y = 6600 m" in draw("s.nc", "--section", place).axes.get_title()
    assert "z = 250 m" in draw("s.nc", "--section", "z=4m").axes.get_title()
    for flags, cause in [
        (["y=6.6"], "write y=6.6km or y=6.6m"),
        (["z=4"], "write z=4km or z=4m"),
        (["y=67km"], "only from 600 to 10200 m"),
        (["y=4ft"], "y=4ft"),
        (["z=4000", "--variable", "rain"], "rain in s.nc has no axis z"),
    ]:
        assert cause in squall.harmless_refusal("plot", "s.nc", "--section", *flags)


def test_a_study_refines_only_the_axes_that_have_several_cells(squall):
    command = f"{squall.folder}/squall-storm --case thermal --nx 1 --ny 4 --nz 8 --time 5"
    command += " --bubble 2,10000,10000,5000,inf,9000,4000"
    table = squall.run("study", "convergence", command, "--grids", 4, 8).stdout
    assert re.findall(r"^\| +(\w+) \| +(\w+) \|", table, re.M) == [
        ("ny", "nz"),
        ("4", "8"),
        ("8", "16"),
    ]


def test_the_pictures_show_the_right_planes_and_the_radars_colours(squall, draw):
    squall.run("storm", *RAINY, "--time", 80, "--output-every", 40, "--output", "s.nc")
    with netCDF4.Dataset("s.nc") as data:
        radar = draw("s.nc", "--variable", "reflectivity", "--section", "z=1250", "--arrows")
        assert np.array_equal(radar.image.get_array(), data["reflectivity"][-1, 2])
        assert radar.scale.get_clim() == (5, 70) and radar.scale.to_rgba(-30) == (1, 1, 1, 1)
        assert np.array_equal(radar.overlays[0].vectors(2)[1], data["vwnd"][-1, 2])
        cloud = draw("s.nc", "--variable", "qc", "--section", "x=4500", "--contours", "wwnd")
        assert np.array_equal(cloud.image.get_array(), data["qc"][-1, :, :, 4])
        assert cloud.scale.get_clim()[0] == 0
        assert np.array_equal(
            draw("s.nc", "--variable", "rain").image.get_array(), data["rain"][-1]
        )
    squall.run("plot", "s.nc", "--variable", "reflectivity", "--section", "z=1250", "-o", "s.gif")
    from PIL import Image

    assert Image.open("s.gif").n_frames == 3
