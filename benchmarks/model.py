#!/usr/bin/env python3
"""Predict the time of a step on a network, from its time where the messages cost nothing more.

It counts what one rank sends if it has neighbours on all sides, and lets none of that overlap.
"""

import argparse


def weather_halos(nx: int, nz: int) -> tuple[float, int]:
    """The bytes and the exchanges of a mean step. The axes take turns, with 12 ghosts a side."""
    return 2 * 12 * 4 * 8 * (nx + nz) / 2, 1


def storm_halos(nx: int, ny: int, nz: int) -> tuple[float, int]:
    """The same for a moist storm with four sound steps, as docs/kernels/storm.md lists them."""
    ghosts = [(3, 3)] * 5 + [(4, 4), (4, 3), (3, 4)]
    state = sum((nx + 2 * x) * (ny + 2 * y) - nx * ny for x, y in ghosts)
    pressures_and_ratios = (6 + 3) * 2 * (nx + ny)
    return 8 * nz * (3 * state + pressures_and_ratios), 9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("block", type=int, nargs="+", help="nx nz, or for the storm nx ny nz")
    parser.add_argument("--seconds", type=float, required=True, help="of a step without a network")
    parser.add_argument("--rate", type=float, default=25e9, help="of a rank's link, in bytes/s")
    parser.add_argument("--latency", type=float, default=20e-6, help="of an exchange, in seconds")
    args = parser.parse_args()
    if len(args.block) not in (2, 3) or args.rate <= 0:
        parser.error("give two or three sizes, and a rate above 0")
    size, count = weather_halos(*args.block) if len(args.block) == 2 else storm_halos(*args.block)
    print(f"{args.seconds + size / args.rate + count * args.latency:.4g} s with {size:.0f} bytes")


if __name__ == "__main__":
    main()
