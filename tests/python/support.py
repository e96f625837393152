"""Bodies and checks that the tests share."""

import subprocess

import numpy as np
from scipy import stats

import inandout
from inandout._bench import PROGRAM

TRIANGLE_INE = "H-representation\nbegin\n3 3 integer\n0 1 0\n0 0 1\n1 -1 -1\nend\n"


def box(dimension):
    return inandout.Polytope(bounds=[(0, 1)] * dimension)


def triangle():
    return inandout.Polytope([[1, 1]], [1], bounds=(0, None))


def assert_follows(values, law):
    """Rows need only be close to independent, so the limit is wider than the usual 1.95 for p = 0.001."""
    assert stats.kstest(values, law.cdf).statistic * np.sqrt(len(values)) < 2.5


def command(*arguments):
    return subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True)
