"""Adds squall-judge to the Python package, if this machine can compile it."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext


class WithProgram(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class BuildJudge(build_ext):
    def run(self) -> None:
        source = Path(__file__).parent / "miniapps/accept/judge"
        with tempfile.TemporaryDirectory() as build:
            try:
                subprocess.run(
                    ["cmake", "-S", source, "-B", build, "-DCMAKE_UNITY_BUILD=ON"], check=True
                )
                subprocess.run(["cmake", "--build", build, "--parallel", "2"], check=True)
            except (OSError, subprocess.CalledProcessError) as error:
                self.warn(f"squall-judge is left out, so it must be on the PATH: {error}")
                return
            shutil.copy(Path(build, "squall-judge"), Path(self.build_lib, "squall_tools"))


setup(distclass=WithProgram, cmdclass={"build_ext": BuildJudge})
