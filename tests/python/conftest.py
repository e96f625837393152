import os

import pytest
from support import TRIANGLE_INE

os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture
def triangle_file(tmp_path):
    path = tmp_path / "triangle.ine"
    path.write_text(TRIANGLE_INE)
    return path
