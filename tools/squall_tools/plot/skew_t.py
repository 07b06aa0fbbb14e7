"""A skew-T diagram with a hodograph, through MetPy."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from metpy import calc
from metpy.plots import Hodograph, SkewT
from metpy.units import units

from .labels import legend_below
from .profiles import Profiles, read_profiles

TOP = 1e4  # of the diagram, in Pa
LAYERS = {
    "0 to 1 km": (0, "#d55e00"),
    "1 to 3 km": (1000, "#e69f00"),
    "3 to 6 km": (3000, "#009e73"),
    "6 to 10 km": (6000, "#0072b2"),
}


def draw_air(skew: Any, air: Profiles) -> list[str]:
    """Returns the lines that give the energies of the lowest air."""
    pressure = (air.pressure * units.Pa).to("hPa")
    temperature = (air.temperature * units.K).to("degC")
    vapour = np.maximum(air.vapour, 1e-12) * units("kg/kg")
    dew_point = np.minimum(calc.dewpoint(calc.vapor_pressure(pressure, vapour)), temperature)
    skew.plot(pressure, temperature, color="#c0392b", label="temperature")
    if air.vapour[0] == 0:
        return ["dry air"]
    skew.plot(pressure, dew_point, color="#0072b2", label="dew point")
    parcel = calc.parcel_profile(pressure, temperature[0], dew_point[0]).to("degC")
    skew.plot(
        pressure, parcel, color="black", linewidth=1, linestyle="--", label="lowest air, lifted"
    )
    skew.shade_cape(pressure, temperature, parcel, alpha=0.15, linewidth=0)
    skew.shade_cin(pressure, temperature, parcel, dew_point, alpha=0.25, linewidth=0)
    cape, inhibition = calc.cape_cin(pressure, temperature, dew_point, parcel)
    return [
        f"CAPE  {cape.m:.0f} J kg⁻¹",
        f"inhibition  {inhibition.m:.0f} J kg⁻¹".replace("-", "−"),
    ]


def draw_winds(axes: Any, air: Profiles) -> None:
    low = air.z <= 10000
    reach = 10 * np.ceil(max(np.hypot(air.u[low], air.v[low]).max(), 1) / 10 + 0.1)
    Hodograph(axes, component_range=reach).add_grid(
        increment=10 if reach <= 50 else 20, linewidth=0.4
    )
    tops = [*(bottom for bottom, _ in LAYERS.values()), 10000][1:]
    keys = []
    for (name, (bottom, colour)), top in zip(LAYERS.items(), tops, strict=True):
        if bottom < air.z[-1]:
            z = np.linspace(bottom, top, 50)
            u, v = (np.interp(z, air.z, wind) for wind in (air.u, air.v))
            axes.plot(u, v, color=colour, linewidth=2, marker="o", markersize=3, markevery=[0])
            keys.append(Line2D([], [], color=colour, linewidth=2, label=name))
    axes.set(xlabel="u (m s⁻¹)", ylabel="v (m s⁻¹)")
    legend_below(axes, keys, columns=2)


def sounding_figure(path: Path) -> Figure:
    air = read_profiles(path)
    figure = Figure(figsize=(9.2, 6))
    skew = SkewT(figure, rotation=45, rect=(0.08, 0.16, 0.52, 0.78), aspect="auto")
    skew.ax.set(ylim=(1050, TOP / 100), xlim=(-30, 45))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # MetPy warns of the thin air above the diagram.
        lines = draw_air(skew, air)
        grey = {"linewidths": 0.5, "alpha": 0.35}
        skew.plot_dry_adiabats(
            t0=np.arange(-30, 170, 10) * units.degC, colors="#a0522d", linestyles="solid", **grey
        )
        skew.plot_moist_adiabats(
            t0=np.arange(-10, 40, 5) * units.degC, colors="#2e8b57", linestyles="dashed", **grey
        )
    places = np.geomspace(air.pressure[0], max(air.pressure[-1], 1.1 * TOP), 18)
    winds = (np.interp(-places, -air.pressure, wind) for wind in (air.u, air.v))
    barbs = {"half": 2.5, "full": 5, "flag": 25}
    skew.plot_barbs(
        places / 100, *winds, xloc=0.94, length=5.5, linewidth=0.7, barb_increments=barbs
    )
    skew.ax.grid(linewidth=0.4)
    skew.ax.set(xlabel="temperature (°C)", ylabel="pressure (hPa)")
    skew.ax.set_title(path.name, fontsize="medium")
    legend_below(skew.ax, skew.ax.get_legend_handles_labels()[0], columns=3)

    draw_winds(figure.add_axes((0.68, 0.5, 0.29, 0.44)), air)
    if air.z[-1] >= 6000:
        shear = np.hypot(*(np.interp(6000, air.z, wind) - wind[0] for wind in (air.u, air.v)))
        lines.append(f"shear from 0 to 6 km  {shear:.1f} m s⁻¹")
    figure.text(
        0.68, 0.16, "\n".join([*lines, "a full barb is 5 m s⁻¹"]), linespacing=1.7, va="bottom"
    )
    return figure
