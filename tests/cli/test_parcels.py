"""The storm's parcels, as a user releases them and reads their trajectories."""

import shutil
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray
from conftest import WRITE_MODES, checks, notes
from inputs import write_text

GRID = ["--nx", 12, "--ny", 9, "--nz", 10, "--length", 12000, "--width", 10800, "--height", 5000]
STORM = [*GRID, "--bubble=6,5000,4000,1400,5000,4000,1400", "--dt", 4]
POSITIONS = [(100, 200.5, 0), (11999, 10000, 4999), (6000, 5400, 1250), (12000, 0, 5000)]
ROWS = "".join("{} {} {}\n".format(*row) for row in POSITIONS)


def values_in(path):
    with netCDF4.Dataset(path) as data:
        return {name: np.array(variable[:]) for name, variable in data.variables.items()}


def assert_same_values(one, other):
    np.testing.assert_equal(values_in(one), values_in(other))


def test_the_backgrounds_wind_carries_them_straight_across_every_side_and_cut(squall):
    flags = ["--bubble", "none", "--wind=45,-30", "--time", 600, "--output-every", 200]
    files = ["--output", "s.nc", "--parcel-output", "p.nc"]
    squall.run("storm", *GRID, *flags, *files, "--parcels", 500, ranks=4)
    paths, air = values_in("p.nc"), values_in("s.nc")
    assert list(paths["t"]) == list(air["t"]) and len(paths["t"]) == 4
    assert np.array_equal(paths["z"][-1], paths["z"][0])
    for letter, wind, side in [("x", "uwnd", 12000), ("y", "vwnd", 10800)]:
        speed = np.interp(paths["z"][0], air["z"], air[f"{wind}_background"])
        off = paths[letter] - (paths[letter][0] + speed * paths["t"][:, None])
        assert abs((off + side / 2) % side - side / 2).max() < 1e-8
        assert paths[letter].min() >= 0 and paths[letter].max() < side
    assert np.allclose(
        paths["theta"][-1], np.interp(paths["z"][0], air["z"], air["theta_background"])
    )


def test_theta_stays_the_same_along_a_path_and_more_so_on_a_finer_grid(squall):
    errors = []
    for nx in (40, 80):
        flags = ["--case", "thermal", "--nx", nx, "--nz", nx // 2, "--time", 300, "--parcels", 2000]
        box = ["--parcel-box", "8000,12000,0,20000,0,4000", "--parcel-output", "p.nc"]
        squall.run("storm", *flags, *box)
        paths = values_in("p.nc")
        assert (paths["z"][-1] - paths["z"][0]).max() > 1000 and paths["z"].min() >= 0
        errors.append(np.std(paths["theta"][-1] - paths["theta"][0]))
    assert errors[1] < errors[0] / 2.5 and errors[1] < 0.02


@pytest.mark.parametrize("mode", WRITE_MODES)
def test_the_file_and_the_digest_are_the_same_on_any_split_and_after_a_restart(squall, mode):
    flags = [*STORM, "--noise", 0.3, "--seed", 5, "--parcels", 301, "--output-every", 20]
    flags += ["--parcel-box", "3000,7000,2000,6000,0,2500", "--write-mode", mode]
    whole = squall.report("storm", *flags, "--time", 120, "--parcel-output", "whole.nc")
    first = ["--time", 40, "--checkpoint", "c.nc", "--parcel-output", "parts.nc"]
    uneven = squall.report("storm", *flags, *first, ranks=3)
    assert uneven["metrics"]["parcels_on_fullest_rank"] > 150
    rest = ["--restart", "c.nc", "--time", 120, "--parcel-output", "parts.nc"]
    assert squall.report("storm", *rest, ranks=2)["digest"] == whole["digest"]
    assert_same_values("whole.nc", "parts.nc")
    assert list(values_in("whole.nc")["t"]) == list(range(0, 121, 20))


def test_a_parcel_meets_the_fields_of_the_output_and_changes_none_of_them(squall):
    table = write_text("t", "5500 4200 1250\n3500 6600 2250\n")
    flags = [*STORM, "--time", 200, "--microphysics", "ice", "--variables", "all"]
    plain = squall.report("storm", *flags, "--checkpoint", "c.nc", "--output", "plain.nc")
    files = ["--output", "s.nc", "--parcel-output", "p.nc", "--output-precision", "single"]
    report = squall.report(
        "storm", "--branch", "c.nc", "--time", 200, "--parcels", table, *files, ranks=3
    )
    assert report["metrics"]["fields_digest"] == plain["digest"] != report["digest"]
    assert checks(report)["parcels"]["passed"] and checks(report)["deposit"]["passed"]
    with (
        xarray.open_dataset("p.nc", decode_timedelta=False) as paths,
        xarray.open_dataset("s.nc") as air,
    ):
        assert paths.featureType == "trajectory" and paths.trajectory.cf_role == "trajectory_id"
        assert paths.x.dims == ("t", "trajectory") and list(paths.trajectory) == [0, 1]
        assert paths.z.dtype == np.float64 and paths.qg.dtype == np.float32
        there = air.isel(t=-1).sel(
            {letter: paths[letter][-1].reset_coords(drop=True) for letter in "xyz"}
        )
        assert np.allclose(paths.theta[-1], there.theta + there.theta_background, rtol=1e-7)
        for name in ("wwnd", "vorticity", "qv", "qc"):
            assert np.allclose(paths[name][-1], there[name], rtol=0.02, atol=0), name
        assert list(there.parcel_count) == [1, 1] and air.parcel_count[-1].sum() == 2


def test_a_branch_keeps_its_parcels_unless_it_releases_others(squall):
    flags = [*STORM, "--parcels", write_text("t", ROWS)]
    whole = squall.report("storm", *flags, "--steps", 9)["metrics"]
    squall.run("storm", *flags, "--steps", 4, "--checkpoint", "c.nc")
    assert "--branch" in squall.refusal("storm", "--restart", "c.nc", "--parcels", 4)
    Path("t").unlink()
    for start in ("--restart", "--branch"):
        kept = squall.report("storm", start, "c.nc", "--steps", 9)["metrics"]
        assert kept["parcel_digest"] == whole["parcel_digest"]
    again = ["--branch", "c.nc", "--parcels", 7, "--checkpoint", "b.nc"]
    others = squall.report("storm", *again, "--steps", 6)
    assert others["problem"]["parcels"] == 7 and "the parcels of c.nc" in notes(others, "ignored")
    squall.run("storm", *again, "--restart", "b.nc", "--steps", 9)
    none = squall.report("storm", "--branch", "c.nc", "--parcels", 0, "--steps", 9)
    assert none["digest"] == whole["fields_digest"]


def test_a_table_reads_the_same_however_it_is_saved(squall):
    def release(content, **options):
        Path("t").write_bytes(content.encode())
        flags = [*STORM, "--steps", 0, "--parcels", "t", "--parcel-output", "p.nc"]
        return squall.report("storm", *flags, **options)

    clean = release(ROWS, ranks=6)
    paths = values_in("p.nc")
    found = list(zip(*(paths[letter][0] for letter in "xyz"), strict=True))
    assert found == [*POSITIONS[:3], (0, 0, 5000)]
    turned = "".join(f"{z / 1000};{x};{y}\n" for x, y, z in POSITIONS)
    for content in [
        "\ufeffX,Y,Z\r\n" + ROWS.replace(" ", ",").replace("\n", "\r\n") + ",,\r\n",
        "# a comment\n\nx (m)\ty (m)\tz (m)\r" + ROWS.replace(" ", "\t").replace("\n", "\r"),
        '"x_m", "y_m", "z_m"\n' + ROWS.replace(" ", ", ").replace("6000", "6D3").strip(),
        "# z [km]; x; y\n" + turned,
    ]:
        other = release(content)
        assert other["digest"] == clean["digest"] and other["problem"] == clean["problem"]
    assert "does not name x, y and z" in notes(release("east north up\n" + ROWS), "ignored")


def test_each_rank_finds_its_own_rows_of_a_long_table(squall):
    rows = np.random.default_rng(1).uniform(0, 5000, (40000, 3))
    Path("t").write_text(
        "x y z\n" + "".join(f"{x!r} {y!r} {z!r} # row\n\n" for x, y, z in rows.tolist())
    )
    squall.run("storm", *STORM, "--steps", 0, "--parcels", "t", "--parcel-output", "p.nc", ranks=3)
    paths = values_in("p.nc")
    assert np.array_equal(np.transpose([paths[letter][0] for letter in "xyz"]), rows)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x y z\n\n1 2 3\n1 2 5001\n", "t:4: z = 5001 m is outside the domain"),
        ("-1 2 3\n", "t:1: x = -1 m is outside"),
        ("1,2,3\n#DIV/0!,2,3\n", "t:2: it has the spreadsheet error #DIV/0!"),
        ("#N/A,2,3\n1,2,3\n", "t:1: it has the spreadsheet error #N/A"),
        ("1 2\n", "t:1: it has 2 columns"),
        ("1O00 2 3\n", 't:1: x "1O00" is not a number'),
        ("nan nan nan\n1 2 3\n", "t:1:"),
        ("1,5 2,5 3,5\n", "decimal commas"),
        ("id x y z\n0 1 2 3\n", 'the heading has "id"'),
        ("x(ft) y(ft) z(ft)\n1 2 3\n", 'the heading has "ft"'),
        ("x y z\n", "has no position"),
        ("1\0 \0002", "UTF-8"),
        ("1" * 20000, "10000 characters"),
    ],
    ids=range(13),
)
def test_a_bad_table_is_refused_with_its_line(squall, content, cause):
    flags = [*STORM, "--parcels", write_text("t", content), "--parcel-output", "p.nc"]
    assert cause in squall.harmless_refusal("storm", *flags, ranks=2 if "5001" in content else 1)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--parcels 1e14", "too large for memory"),
        ("--parcels -3", "--parcels"),
        ("--parcels 2.5", "--parcels"),
        ("--parcels nowhere", "nowhere"),
        ("--parcel-output p.nc", "needs --parcels"),
        ("--parcel-box 0,1,0,1,0,1", "needs --parcels"),
        ("--parcels 5 --parcel-box 0,1,0,1", "X0,X1"),
        ("--parcels 5 --parcel-box 0,1,2,1,0,1", "lower of each pair"),
        ("--parcels 5 --parcel-box 0,1,0,1,0,6000", "z is from 0 to 5000"),
        ("--parcels 5 --parcel-output s.nc --output s.nc", "s.nc"),
        ("--parcels 5 --parcel-output p.nc --variables qr", "needs --output"),
        ("--variables parcel_count --output s.nc", "no field"),
        ("--seed 3", "without --noise"),
    ],
)
def test_bad_input_is_refused_at_once(squall, flags, cause):
    assert cause in squall.harmless_refusal("storm", *STORM, *flags.split())


def test_a_description_has_their_memory_and_their_files(squall):
    few, many = (squall.describe("storm", "--parcels", n) for n in (1, 10**8))
    assert 70 < (many["memory"]["bytes_a_rank"] - few["memory"]["bytes_a_rank"]) / 1e8 < 100
    assert many["reads"] == {} and many["unchecked"] == []
    table = squall.describe("storm", "--parcels", write_text("t", ROWS), "--parcel-output", "p.nc")
    assert table["reads"] == {"parcels": "t"} and table["writes"] == {"parcel-output": "p.nc"}
    assert squall.describe("storm", "--parcels", "later")["unchecked"] == ["parcels"]


def test_no_file_of_another_kind_is_lost_or_appended_to(squall):
    flags = [*STORM, "--parcels", 5, "--steps", 2]
    squall.run(
        "storm", *flags, "--output", "s.nc", "--parcel-output", "p.nc", "--checkpoint", "c.nc"
    )
    again = ["--restart", "c.nc", "--steps", 3]
    assert "another kind" in squall.harmless_refusal("storm", *again, "--parcel-output", "s.nc")
    shutil.copy("p.nc", "turned.nc")
    with netCDF4.Dataset("turned.nc", "a") as data:
        data["trajectory"][:] = data["trajectory"][::-1]
    assert "order" in squall.harmless_refusal("storm", *again, "--parcel-output", "turned.nc")
    paths = Path("p.nc").read_bytes()
    squall.run("storm", *flags, "--output", "p.nc")
    assert paths in [path.read_bytes() for path in Path().iterdir()]
    with netCDF4.Dataset("c.nc", "a") as data:
        data["parcel_x"][0] += 1
    assert "damaged" in squall.harmless_refusal("storm", *again)
