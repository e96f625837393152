"""Bodies pass to other processes, which then work as the first does."""

import copy
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from support import box

import inandout
from inandout import Density, Intersection, NormBall, OracleBody, Polytope, sample


def in_ball(points):
    return (points**2).sum(axis=1) <= 1


def laplace(points):
    return abs(points).sum(axis=1)


def with_objective():
    return Polytope([[1, 2]], [2], bounds=(0, None), names=["a", "b"], objective=[1, 1], maximise=False)


@pytest.mark.parametrize(
    "make",
    [
        with_objective,
        lambda: with_objective().prepare(),
        lambda: Intersection(NormBall([0, 0], 1.5, p=3), with_objective()),
        lambda: Intersection(NormBall.ellipsoid([0, 1], [[2, 1], [1, 3]]), names=["u", "v"]),
        lambda: OracleBody(in_ball, [0.5, 0], 0.1, 3, rms_radius=2),
        lambda: Density(laplace, [1, 1], names=["a", "b"]),
    ],
)
def test_a_copy_gives_the_same_rows(make):
    body = make()
    twins = pickle.loads(pickle.dumps(body)), copy.deepcopy(body), copy.copy(body)
    expected = sample(body, 50, seed=1)
    for twin in twins:
        samples = sample(twin, 50, seed=1)
        assert samples.names == expected.names
        np.testing.assert_array_equal(samples.values, expected.values)


def test_a_pickle_keeps_the_objective_and_the_preparation():
    assert pickle.loads(pickle.dumps(with_objective())).with_objective_fraction(1).status == "point"
    assert "dimension 3" in repr(pickle.loads(pickle.dumps(box(3).prepare())))


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_a_forked_child_has_threads_of_its_own():
    code = """
import os, inandout
body = inandout.Polytope(bounds=[(0, 1)] * 20)
inandout.sample(body, 50_000)
if os.fork() == 0:
    inandout.sample(body, 50_000)
    os._exit(len(os.listdir("/proc/self/task")))
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert int(subprocess.check_output([sys.executable, "-W", "error::RuntimeWarning", "-c", code])) > 1


def test_two_samplers_cannot_write_one_file(tmp_path):
    def interfere(stage, share):
        inandout.sample_to_file(box(1), tmp_path / "rows.npy", 1)

    with pytest.raises(inandout.InputError, match="another run is writing it"):
        inandout.sample_to_file(box(2), tmp_path / "rows.npy", 1e9, thin=10_000, progress=interfere)
