import subprocess
import sys

import pytest
from support import box, command

import inandout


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


def test_bench_reports_the_cases_asked_for():
    (case,) = inandout.bench("billiard d=20 ", device="cpu")["cases"]
    assert (case["walk"], case["dimension"], case["correct"]) == ("billiard", 20, True)
    with pytest.raises(inandout.InputError, match="no case"):
        inandout.bench("stroll")
