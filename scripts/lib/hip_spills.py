"""Fail if a tuned kernel of a HIP build keeps vector registers in memory.

The argument is the build folder. Its files of tuned kernels are compiled again for the device
alone, and the compiler reports what each kernel uses.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

FILES = (
    "weather/tuned/tuned_gpu.cpp",
    "storm/tuned/tuned_gpu.cpp",
    "tuned/tuned.cpp",
    "conjugate_gradient.cpp",
    "coloured_matrix.cpp",
    "multigrid.cpp",
    "math/reproducible_sum.cpp",
    "kernels/sums.cpp",
)
TUNED = re.compile(
    "TilePass|storm5tuned|SliceLanes|SortedLanes|PiecesAndRows|ChunkTeams|RowAThread|"
    "UpdateResidual|FindDirection|SumSquares|SumProducts|AddIndexRun"
)
FLAGS = ["--offload-device-only", "-Rpass-analysis=kernel-resource-usage", "-o", os.devnull]
USAGE = re.compile(r"Function Name: (\S+).*? VGPRs: (\d+).*?VGPRs Spill: (\d+)", re.DOTALL)


def main() -> int:
    entries = json.loads(Path(sys.argv[1], "compile_commands.json").read_text())
    failed = False
    for file in FILES:
        entry = next((entry for entry in entries if entry["file"].endswith(file)), None)
        if entry is None:
            sys.exit(f"{file} is not compiled on its own; build with CMAKE_UNITY_BUILD=OFF")
        command = [*shlex.split(entry["command"]), *FLAGS]
        remarks = subprocess.run(
            command, cwd=entry["directory"], stderr=subprocess.PIPE, text=True, check=True
        ).stderr
        kernels = [usage for usage in USAGE.findall(remarks) if TUNED.search(usage[0])]
        if not kernels:
            sys.exit(f"the compiler has reported on no tuned kernel of {file}")
        registers, spills = (max(int(usage[n]) for usage in kernels) for n in (1, 2))
        print(f"{file}: {len(kernels)} kernels, at most {registers} registers and {spills} spilled")
        failed |= spills > 0
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
