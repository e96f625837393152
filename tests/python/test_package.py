import ast
import subprocess
import sys
from pathlib import Path

import pytest
from support import box, command

import inandout
from inandout import _core


def test_the_version_is_that_of_the_command():
    assert command("--version").stdout.strip() == inandout.__version__


def test_sampling_imports_no_optional_package():
    code = """
import sys, inandout
inandout.sample(inandout.Polytope(bounds=[(0, 1)]), 1)
print(sorted({"arviz", "cobra", "matplotlib", "pandas", "scipy"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ModuleNotFoundError, match="to_pandas needs pandas: pip install pandas"):
        inandout.sample(box(1), 1).to_pandas()


def declared_names(node):
    names = (
        item.target.id if isinstance(item, ast.AnnAssign) else getattr(item, "name", "_")
        for item in node.body
    )
    return {name for name in names if not name.startswith("_")}


def public_names(owner):
    return {name for name in vars(owner) if not name.startswith("_")}


def test_the_type_stub_matches_the_extension():
    stub = ast.parse((Path(inandout.__file__).resolve().parent / "_core.pyi").read_text())
    assert declared_names(stub) == public_names(_core)
    for node in stub.body:
        if isinstance(node, ast.ClassDef) and declared_names(node):
            # One private class of the stub stands for each struct of options.
            name = "SampleOptions" if node.name == "_Table" else node.name
            assert declared_names(node) == public_names(getattr(_core, name))


def test_bench_reports_the_cases_asked_for():
    (case,) = inandout.bench("billiard d=20 ", device="cpu")["cases"]
    assert (case["walk"], case["dimension"], case["correct"]) == ("billiard", 20, True)
    with pytest.raises(inandout.InputError, match="no case"):
        inandout.bench("stroll")
