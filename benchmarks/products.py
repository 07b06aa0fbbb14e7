#!/usr/bin/env python3
"""Compares the products of matrices in squall-accept with PyTorch's, on the first GPU.

Both multiply matrices of 8192 x 8192, one product at a time, and take the median of seven. PyTorch
gets its best of three such runs, with normal random numbers and with small whole ones."""

import argparse
import importlib
import json
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

SIDE = 8192
TYPES = {"double": "float64", "single": "float32", "bf16": "bfloat16"}


def rate_of(torch: Any, a: Any, b: Any) -> float:
    product, seconds = a @ b, []
    for _ in range(7):
        torch.cuda.synchronize()
        start = time.perf_counter()
        torch.matmul(a, b, out=product)
        torch.cuda.synchronize()
        seconds.append(time.perf_counter() - start)
    return 2 * SIDE**3 / statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help='as in "squall-accept --level full"')
    words = [*shlex.split(parser.parse_args().command), "--quiet", "--report", "report.json"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(words, cwd=folder, check=True)
        metrics = json.loads(Path(folder, "report.json").read_text())["metrics"]
    torch = importlib.import_module("torch")
    for name, kind in TYPES.items():
        shape, peer = (2, SIDE, SIDE), 0.0
        for values in (
            torch.randn(shape, device="cuda"),
            torch.randint(-45, 46, shape, device="cuda"),
        ):
            a, b = values.to(getattr(torch, kind))
            peer = max(peer, *(rate_of(torch, a, b) for _ in range(3)))
        own = metrics[f"gemm_{name}_flops_per_second"]
        print(f"{name}: {own / 1e12:.1f} TFLOP/s against {peer / 1e12:.1f}, or {own / peer:.1%}")


if __name__ == "__main__":
    main()
