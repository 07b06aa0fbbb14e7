"""The colour scale that suits a quantity."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import cm, colormaps, colors, ticker

from .labels import MIXING_RATIOS, shown_units

# The colours of a weather radar, for each 5 dBZ from 5 to 70.
RADAR = "5fe0e0 2fa0f0 1f50e0 30e030 20b020 108010 f8f020 e0c010 f89010 f02020 c01010 900000 f020f0"
WATER = (*MIXING_RATIOS, "kg m-2", "mm")


def radar_scale(limits: Sequence[float] | None) -> cm.ScalarMappable:
    """Air without an echo is white."""
    shades = colors.ListedColormap([f"#{shade}" for shade in RADAR.split()])
    return cm.ScalarMappable(
        colors.Normalize(*(limits or (5, 70))), shades.with_extremes(under="white")
    )


def colours_for(low: float, high: float, units: str) -> Any:
    """An amount starts from white, and is blue if it is water. A signed value is blue and red."""
    if low < 0 <= high:
        shades = 0.5 + np.linspace(low, high, 255) / (2 * max(-low, high))
        return colors.ListedColormap(colormaps["RdBu_r"](shades))
    if units not in WATER and low != 0:
        return colormaps["viridis"]
    shades = colormaps["GnBu" if units in WATER else "YlOrRd"](np.linspace(0, 1, 255))
    shades[:12] += np.linspace(1, 0, 12)[:, None] * (1 - shades[:12])
    return colors.ListedColormap(shades)


def scale_for(low: float, high: float, units: str, is_given: bool = False) -> cm.ScalarMappable:
    """Unless the ends are given, an amount starts at zero, and a signed range is centred on it."""
    low = 0 if not is_given and 0 < low < 0.05 * high else low
    if not is_given and low == high == 0 and units in WATER:
        high = 1 / shown_units(units).factor
    elif not is_given and (low == high or low < 0 <= high):
        high = max(-low, high) or 1
        low = -high
    return cm.ScalarMappable(colors.Normalize(low, high), colours_for(low, high, units))


def add_bar(axes: Any, scale: cm.ScalarMappable, words: str, units: str, **options: Any) -> None:
    shown = shown_units(units)
    inches = np.ravel(axes)[0].figure.get_figheight()
    unbroken = shown._replace(words=shown.words.replace(" ", "\0")).after(words)
    label = textwrap.fill(unbroken, max(18, round(11 * (inches - 1)))).replace("\0", " ")
    bar = np.ravel(axes)[0].figure.colorbar(scale, ax=axes, label=label, aspect=25, **options)
    if shown.factor != 1:
        bar.formatter = ticker.FuncFormatter(shown.number)
