"""Runs the benchmark of the `inandout` command."""

import json
import subprocess
from pathlib import Path
from typing import Any

from ._errors import Error, InputError

PROGRAM = Path(__file__).parent / "bin" / "inandout"


def bench(only: str = "", *, device: str = "auto", threads: int | None = None) -> dict[str, Any]:
    """Time the kernels on generated bodies, and return what ``inandout bench --json`` prints.

    `only` keeps the cases whose names hold that text. The benchmark has a process of its own.
    """
    command = [str(PROGRAM), "bench", "--json", "--quiet", "--only", only, "--device", device]
    if threads is not None:
        command += ["--threads", str(threads)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        message = result.stderr.strip().removeprefix("inandout: ")
        raise InputError(message) if result.returncode == 2 else Error(message)
    report: dict[str, Any] = json.loads(result.stdout)
    return report
