"""The `inandout` command. It stands outside the package, so that starting it does not import NumPy."""

import os
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "inandout", "bin", "inandout")
    os.execv(program, ["inandout", *sys.argv[1:]])
