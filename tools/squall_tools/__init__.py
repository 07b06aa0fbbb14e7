"""Squall's commands squall-job, squall-plot, squall-report and squall-study."""

import os
from pathlib import Path

PACKAGE = Path(os.path.abspath(__file__)).parent
# The folder that holds job_scripts and results. pip puts those inside the package.
SHARE = PACKAGE / "share" if (PACKAGE / "share").is_dir() else PACKAGE.parents[1]
# Squall's programs, where CMake has put them beside the package.
BIN = SHARE.parent.parent / "bin"
