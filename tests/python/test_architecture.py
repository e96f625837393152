"""Holds the source to the table of folders in docs/architecture.md."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TABLE = (ROOT / "docs/architecture.md").read_text().split("## Folders")[1].split("##")[0]
LAYERS = [re.findall(r"`(.*?)`", row) for row in re.findall(r"^\| (`.*?`) \|", TABLE, re.MULTILINE)]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer}


def test_the_table_has_every_folder():
    folders = {f"host/{path.name}/" for path in (ROOT / "host").iterdir() if path.is_dir()}
    assert set(DEPTH) == folders | {"python/", "kernels/"}


@pytest.mark.parametrize("folder", DEPTH)
def test_a_folder_includes_only_those_below_it(folder):
    allowed = ("inandout/", folder, *(other for other in DEPTH if DEPTH[other] > DEPTH[folder]))
    back_ends = () if folder == "kernels/" else ("kernels/cpu/", "kernels/cuda/")
    includes = [
        (source.name, header)
        for source in (ROOT / folder).rglob("*.[ch][pu]*")
        for header in re.findall(r'^#include "(.*)"', source.read_text(), re.MULTILINE)
    ]
    assert includes
    assert [
        pair for pair in includes if not pair[1].startswith(allowed) or pair[1].startswith(back_ends)
    ] == []
