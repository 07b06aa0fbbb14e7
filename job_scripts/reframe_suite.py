"""Runs squall-suite under ReFrame: reframe -c job_scripts/reframe_suite.py -r

Variables are set with -S, as in -S size=large -S num_tasks=64. With -S contract=FILE, it fails if
the score is below the one that the contract promises.
"""

import json
from pathlib import Path
from typing import Any

import reframe as rfm
import reframe.utility.sanity as sn
from reframe.core.builtins import run_after, run_before, sanity_function, variable
from reframe_contract import layout_of, references, shortcomings


@rfm.simple_test
class SquallSuite(rfm.RunOnlyRegressionTest):
    descr = "Squall's benchmark suite"
    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    executable = "squall-suite"
    keep_files = ["suite.json"]
    size = variable(str, value="small")
    scaling = variable(str, value="weak")
    contract = variable(str, value="")

    @run_after("init")
    def find_the_contract(self) -> None:
        self.contract = self.contract and str(Path(self.contract).resolve())

    @run_before("run")
    def name_the_problem(self) -> None:
        self.executable_opts += [
            f"--size={self.size}",
            f"--scaling={self.scaling}",
            "--report=suite.json",
        ]
        verifier = self.executable.removesuffix("suite") + "report"
        self.postrun_cmds += [f"{verifier} verify suite.json"]
        self.take_reference({})  # A contract for other runs is refused before the wait.

    def take_reference(self, known: dict[str, str | int]) -> None:
        if self.contract:
            facts = layout_of(self) | {"size": self.size, "scaling": self.scaling} | known
            self.reference = {"*": references(self.contract, {"score": ("score", "")}, facts)}

    @sanity_function
    def is_valid(self) -> Any:
        sn.evaluate(sn.assert_found(r"^suite.json: a valid result", self.stdout))
        found = shortcomings(Path("suite.json"), layout_of(self))
        return sn.assert_false(found, "; ".join(found))

    @run_before("performance")
    def name_the_figures(self) -> None:
        if self.is_dry_run():
            return
        report = json.loads(Path(self.stagedir, "suite.json").read_text(encoding="utf-8"))
        machine, version = report["machine"], report["problem"]["version"]
        self.take_reference(
            {"ranks": machine["ranks"], "nodes": len(machine["hosts"]), "version": version}
        )
        score = {"name": "score", "rate": report["metrics"]["score"], "unit": ""}
        for figure in [score, *report["figures"]]:
            rate = sn.defer(figure["rate"])
            self.perf_variables[figure["name"]] = sn.make_performance_function(rate, figure["unit"])
