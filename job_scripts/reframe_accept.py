"""Runs squall-accept under ReFrame: reframe -c job_scripts/reframe_accept.py -r

Variables are set with -S, as in -S executable=/opt/squall/bin/squall-accept -S num_tasks=64.
With -S contract=FILE, it fails unless every node has the parts and the rates that are promised.
"""

from pathlib import Path
from typing import Any

import reframe as rfm
import reframe.utility.sanity as sn
from reframe.core.builtins import run_after, run_before, sanity_function, variable
from reframe_contract import layout_of, references, shortcomings

RATES = {
    "weather": ("weather_cell_steps_per_second", "cell steps/s"),
    "storm": ("storm_cell_steps_per_second", "cell steps/s"),
    "bandwidth": ("copy_bytes_per_second", "B/s"),
    "spmv": ("spmv_flops_per_second", "flop/s"),
}


@rfm.simple_test
class SquallAccept(rfm.RunOnlyRegressionTest):
    descr = "Squall's hardware acceptance"
    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    executable = "squall-accept"
    keep_files = ["accept.json", "accept.html", "nodecheck.txt"]
    level = variable(str, value="quick")
    contract = variable(str, value="")
    kind = variable(str, value="")  # of node, if the contract has several

    @run_after("init")
    def find_the_contract(self) -> None:
        self.contract = self.contract and str(Path(self.contract).resolve())

    @run_before("run")
    def take_references(self) -> None:
        if self.contract:
            facts = layout_of(self) | {"level": self.level}
            self.reference = {"*": references(self.contract, RATES, facts, self.kind)}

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
        sn.evaluate(sn.assert_found(r"^verdict: pass$", self.stdout))
        found = shortcomings(Path("accept.json"), layout_of(self), self.contract, self.kind)
        return sn.assert_false(found, "; ".join(found).replace("{", "{{").replace("}", "}}"))

    @run_before("performance")
    def name_the_rates(self) -> None:
        for name, (metric, unit) in RATES.items():
            rate = sn.extractsingle(rf"^{metric}=(\S+)", "metrics.txt", 1, float)
            self.perf_variables[name] = sn.make_performance_function(rate, unit)
