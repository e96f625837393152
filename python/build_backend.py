"""scikit-build-core, run inside the project's own toolchain, so that `pip install` needs nothing else.

INANDOUT_TOOLCHAIN=active builds with the compilers and libraries at hand instead.
"""

import json
import os
import platform
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import (  # noqa: F401 (pip looks these hooks up here)
    build_sdist,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_wheel,
)

RUN = Path(__file__).parents[1] / "run"


def activate_toolchain() -> None:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        sys.exit("inandout builds only on Linux for x86-64")
    # pip's isolation would hide pip itself, which ./run may need to install pixi.
    plain = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONNOUSERSITE")
    }
    plain["PATH"] = os.pathsep.join([*os.get_exec_path(), os.path.dirname(sys.executable)])
    print_environment = [sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ)))"]
    result = subprocess.run(["bash", RUN, "exec", *print_environment], env=plain, stdout=subprocess.PIPE)
    if result.returncode != 0:
        sys.exit("inandout could not fetch its toolchain; set INANDOUT_TOOLCHAIN=active to use your own")
    os.environ.update(json.loads(result.stdout))


def build_wheel(*arguments: Any, **options: Any) -> Any:
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit("building inandout needs Python's headers: install python3-dev or python3-devel")
    if os.environ.get("INANDOUT_TOOLCHAIN") != "active":
        activate_toolchain()
    return build.build_wheel(*arguments, **options)
