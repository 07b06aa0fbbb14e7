"""Several ranks write what one does. scripts/check-toolchain.sh tries it with each PnetCDF."""

import subprocess

import netCDF4
import numpy as np
import pytest


@pytest.mark.parametrize("command", ["weather --nx 24 --nz 12", "storm --nx 8 --ny 8 --nz 10"])
def test_a_rank_with_no_part_in_a_time_series_holds_nobody_up(squall, command):
    for ranks in (1, 2):
        words = squall.command(*command.split(), "--steps", 2, "--output", ranks, ranks=ranks)
        subprocess.run(["timeout", "60", *words], check=True)
    with netCDF4.Dataset("1") as one, netCDF4.Dataset("2") as two:
        assert len(one["t"]) == 2
        for name in one.variables:
            assert np.array_equal(one[name][:], two[name][:]), name
