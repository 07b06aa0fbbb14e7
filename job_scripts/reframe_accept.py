"""Runs squall-accept under ReFrame: reframe -c job_scripts/reframe_accept.py -r

Variables are set with -S, as in -S executable=/opt/squall/bin/squall-accept -S num_tasks=64.
"""

from typing import Any

import reframe as rfm
import reframe.utility.sanity as sn
from reframe.core.builtins import performance_function, run_before, sanity_function, variable


@rfm.simple_test
class SquallAccept(rfm.RunOnlyRegressionTest):
    descr = "Squall's hardware acceptance"
    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    executable = "squall-accept"
    keep_files = ["accept.json", "accept.html", "nodecheck.txt"]
    level = variable(str, value="quick")

    @run_before("run")
    def name_the_results(self) -> None:
        self.executable_opts += [
            f"--level={self.level}",
            "--report=accept.json",
            "--html=accept.html",
            "--metrics=metrics.txt",
            "--nodecheck=nodecheck.txt",
        ]

    @sanity_function
    def passed(self) -> Any:
        return sn.assert_found(r"^verdict: pass$", self.stdout)

    def metric(self, name: str) -> Any:
        return sn.extractsingle(rf"^{name}=(\S+)", "metrics.txt", 1, float)

    @performance_function("cell steps/s")
    def weather(self) -> Any:
        return self.metric("weather_cell_steps_per_second")

    @performance_function("cell steps/s")
    def storm(self) -> Any:
        return self.metric("storm_cell_steps_per_second")

    @performance_function("B/s")
    def bandwidth(self) -> Any:
        return self.metric("copy_bytes_per_second")

    @performance_function("flop/s")
    def spmv(self) -> Any:
        return self.metric("spmv_flops_per_second")
