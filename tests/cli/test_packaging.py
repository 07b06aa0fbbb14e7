"""What can be checked of the Spack recipe without Spack."""

import ast
import re

from conftest import ROOT

RECIPE = (ROOT / "packaging/spack/squall/package.py").read_text()


def test_the_spack_recipe_suits_python_3_6():
    nodes = list(ast.walk(ast.parse(RECIPE, feature_version=(3, 6))))
    subscripted = {ast.unparse(node.value) for node in nodes if isinstance(node, ast.Subscript)}
    assert not subscripted & {"list", "dict", "set", "tuple", "type"}
    assert "__future__" not in RECIPE


def test_the_documented_spack_command_names_this_version():
    version = re.search(r"project\(Squall VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert f'version("{version}")' in RECIPE
    for text in (RECIPE, (ROOT / "docs/clusters.md").read_text()):
        assert re.findall(r"spack dev-build ([\w@.]+)", text) == [f"squall@{version}"]
