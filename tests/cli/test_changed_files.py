"""Weather's files in the hands of other tools, and back in Squall's."""

import shutil
import subprocess
import sys
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray
from conftest import ROOT, snapshot

W = ["weather", "--nx", 40, "--nz", 20]
RESTART = [*W, "--steps", 40, "--restart", "c.nc"]


@pytest.fixture
def first_run(squall):
    squall.run(*W, "--steps", 20, "--output", "o.nc", "--checkpoint", "c.nc")
    return xarray.load_dataset("o.nc", decode_timedelta=False)


def save(data, unlimited=("t",), **encoding):
    encoding = {"theta": encoding} if encoding else None
    data.to_netcdf("new.nc", format="NETCDF3_64BIT", unlimited_dims=unlimited, encoding=encoding)


def pack(data):
    save(data, dtype="i2", scale_factor=1e-4, _FillValue=-32768)


def cut(lost):
    return lambda _: Path("new.nc").write_bytes(Path("o.nc").read_bytes()[:-lost])


CHANGES = {
    "theta has been packed": pack,
    "double precision": lambda data: save(data, dtype="f4"),
    "coordinate z has been reversed": lambda data: save(data.isel(z=slice(None, None, -1))),
    "20 cells in x": lambda data: save(data.isel(x=slice(10, 30))),
    "dimensions (t, z, x)": lambda data: save(data.transpose("t", "x", "z")),
    "no variable uwnd": lambda data: save(data.drop_vars("uwnd")),
    "its variable speed": lambda data: save(data.assign(speed=abs(data.uwnd))),
    "units of theta": lambda data: save(data.assign(theta=data.theta.assign_attrs(units="mK"))),
    "order of time": lambda data: save(data.isel(t=[1, 0])),
    "no longer unlimited": lambda data: save(data, unlimited=()),
    "NetCDF-4": lambda data: data.to_netcdf("new.nc"),
    "truncated": cut(40000),
    "is truncated": cut(1),
}


@pytest.mark.parametrize(("number", "cause"), list(enumerate(CHANGES)))
def test_a_restart_does_not_append_to_a_changed_output(squall, first_run, number, cause):
    CHANGES[cause](first_run)
    before = snapshot()
    message = squall.refusal(*RESTART, "--output", "new.nc", ranks=1 + number % 2)
    assert cause in message and "new.nc" in message and snapshot() == before


def test_a_restart_appends_to_a_faithful_copy(squall, first_run):
    save(first_run)
    for name in ("new.nc", "o.nc"):
        squall.run(*RESTART, "--output", name, ranks=2)
    copy, original = (xarray.load_dataset(name) for name in ("new.nc", "o.nc"))
    assert len(copy.t) == 3 and copy.equals(original)


def test_a_checkpoint_with_an_unknown_setting_is_refused(squall, first_run):
    with netCDF4.Dataset("c.nc", "a") as file:
        file.squall_problem += "moisture=on\n"
        value = 0xCBF29CE484222325
        for byte in (file.squall_problem + file.step).encode():
            value = (value ^ byte) * 0x100000001B3 % 2**64
        file.header_checksum = f"{value:016x}"
    assert "moisture=on" in squall.refusal(*RESTART, ranks=2)


@pytest.mark.parametrize("date", ["2020-06-01T23:59:50", '"2020-06-01 23:59:50Z"'])
def test_a_start_date_gives_times_that_other_tools_understand(squall, date):
    Path("deck.toml").write_text(f"start-date = {date}\n")
    files = ["--output", "o.nc", "--checkpoint", "c.nc"]
    squall.run(*W, "deck.toml", "--steps", 6, *files)
    other = squall.refusal(*RESTART, *files, "--start-date", "2021-01-01")
    assert "seconds since 2020-06-01 23:59:50" in other
    squall.run(*W, "--steps", 12, *files, "--restart", "c.nc", ranks=2)
    times = ["2020-06-01T23:59:50", "2020-06-02T00:00:00", "2020-06-02T00:00:10"]
    assert list(xarray.load_dataset("o.nc").t.values) == list(np.array(times, "datetime64[ns]"))
    if shutil.which("cdo"):
        assert (
            subprocess.check_output(["cdo", "-s", "showtimestamp", "o.nc"], text=True).split()
            == times
        )


@pytest.mark.parametrize("date", ["2021-02-29", "2020-13-01", "01-06-20", "2020-06-01T12:00+02:00"])
def test_a_start_date_must_be_one(squall, date):
    assert "must be a date" in squall.refusal(*W, "--start-date", date)


@pytest.fixture
def picture(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(ROOT / "tools"), *sys.path])
    from squall_tools.plot import field_file, fields, quantity

    def draw(name):
        field = field_file.read_field(Path(name), "theta", None)
        drawn = fields.FieldPicture(quantity.Quantity(field))
        drawn.draw(-1, Path("p.png"))
        return drawn

    return draw


def test_a_picture_follows_the_coordinates_and_attributes(first_run, picture):
    usual = picture("o.nc")
    save(first_run.isel(x=slice(10, 30)))
    assert picture("new.nc").axes.get_xlim() == pytest.approx((5, 15))
    for change in ("coordinate z has been reversed", "dimensions (t, z, x)", "NetCDF-4", pack):
        Path("new.nc").unlink()
        CHANGES.get(change, change)(first_run)
        changed = picture("new.nc")
        assert changed.axes.get_ylim() == pytest.approx((0, 10))
        assert abs(changed.image.get_array() - first_run.theta[-1].values).max() < 1e-4

    shutil.copy("o.nc", "hole.nc")
    with netCDF4.Dataset("hole.nc", "a") as file:
        file["theta"][-1, 3, 4] = np.ma.masked
    holed = picture("hole.nc").image
    assert np.argwhere(holed.get_array().mask).tolist() == [[3, 4]]
    assert holed.get_clim() == usual.image.get_clim()


@pytest.mark.parametrize(("nx", "lost"), [(40, 40000), (40, 1), (400, 1)])
def test_a_truncated_file_is_not_drawn(squall, nx, lost):
    squall.run("weather", "--nx", nx, "--steps", 1, "--output", "o.nc")
    cut(lost)(None)
    assert "new.nc is truncated" in squall.refusal("plot", "new.nc")
