"""Runs the Python examples of each page of the manual, in order. They assert their own results."""

import re
from pathlib import Path

import pytest
from matplotlib import pyplot

EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
MANUAL = [README, *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [page for page in MANUAL if EXAMPLE.search(page.read_text())]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(), {}
    assert page == README or any("assert" in code for code in EXAMPLE.findall(text))
    for example in EXAMPLE.finditer(text):
        lines_before = "\n" * text.count("\n", 0, example.start(1))
        exec(compile(lines_before + example[1], page, "exec"), names)
    pyplot.close("all")


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_no_snippet_escapes_the_tests(page):
    """tests/install runs the C++ and CMake ones. A fence that names a file after its language quotes it."""
    blocks = re.findall(r"^( *)```(\S*) ?(\S*)\n(.*?)^ *```", page.read_text(), re.MULTILINE | re.DOTALL)
    for indent, language, source, code in blocks:
        if source:
            assert " ".join(code.split()) in " ".join((ROOT / source).read_text().split())
        elif language not in ("", "sh", "text", "json"):
            assert (indent, language) in [("", "python"), ("", "cpp"), ("", "cmake")]
