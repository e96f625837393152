"""Runs the Python examples of each page of the manual, in order. They assert their own results."""

import re
from pathlib import Path

import pytest
from matplotlib import pyplot

EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in sorted((Path(__file__).parents[2] / "docs").glob("*.md"))
    if EXAMPLE.search(page.read_text())
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(), {}
    assert any("assert" in code for code in EXAMPLE.findall(text))
    for example in EXAMPLE.finditer(text):
        lines_before = "\n" * text.count("\n", 0, example.start(1))
        exec(compile(lines_before + example[1], page, "exec"), names)
    pyplot.close("all")
