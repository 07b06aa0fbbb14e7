"""Small input files, as other people's tools write them."""

import math
from pathlib import Path

import netCDF4
import numpy as np

X = (np.arange(24) + 0.5) * 20000 / 24
Z = (np.arange(12) + 0.5) * 10000 / 12
# NumPy's own exp rounds differently on some processors, and digests are pinned on these values.
WARM = 2 * np.vectorize(math.exp)(-(((Z[:, None] - 2500) / 1500) ** 2) - ((X - 6000) / 3000) ** 2)
SHEAR = 5 + Z[:, None] / 1000 + 0 * X
METRES, KELVIN, SPEED = {"units": "m"}, {"units": "K"}, {"units": "m s-1"}
FIELDS = {
    "x": ("x", X, METRES),
    "z": ("z", Z, METRES),
    "theta": ("z x", WARM, KELVIN),
    "uwnd": ("z x", SHEAR, SPEED),
}
SOUNDING = "1000 300 0\n0 300 0 -5 1\n2000 305 0 3 2\n10000 340 0 12 4\n"
DECK = 'nx = 24\ntime = 200\noutput = """run.nc"""\noutput-every = 50\ncheckpoint = "state.nc"\n'
TINY_STORM = "nx = 8\nny = 8\nnz = 10\nlength = 16000\nwidth = 16000\ntime = 100\n"


def write_fields(name, **changes):
    """A warm bubble in a shear. A variable is (dimensions, values, attributes), or None."""
    with netCDF4.Dataset(name, "w", format="NETCDF3_64BIT_OFFSET") as file:
        for key, given in (FIELDS | changes).items():
            if given is None:
                continue
            dimensions, values, attributes = given
            for dimension, size in zip(dimensions.split(), np.shape(values), strict=True):
                if dimension not in file.dimensions:
                    file.createDimension(dimension, size)
            variable = file.createVariable(key, "f8", dimensions.split())
            variable.setncatts(attributes)
            variable[:] = values
    return name


def write_text(name, text):
    Path(name).write_bytes(text.encode())
    return name
