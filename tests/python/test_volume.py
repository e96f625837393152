import json
import math

import numpy as np
import pytest
from matplotlib import pyplot
from scipy import stats
from support import box, command

from inandout import Exponential, Gaussian, InputError, Polytope, _core, volume


def assert_estimates(estimate, log_volume):
    assert estimate.standard_error <= 0.05
    assert abs(estimate.log_volume - log_volume) <= 4 * estimate.standard_error


@pytest.mark.parametrize("schedule", _core.schedules)
def test_every_schedule_finds_the_volume_of_a_flat_simplex(schedule):
    estimate = volume(Polytope(A_eq=np.ones(9), b_eq=1, bounds=(0, None)), schedule=schedule, seed=1)
    assert (estimate.schedule, estimate.dimension) == (schedule, 8)
    assert_estimates(estimate, math.log(3 / math.factorial(8)))
    np.testing.assert_array_equal(estimate.plot().axes[0].lines[0].get_ydata(), estimate.path[:, 1])
    pyplot.close("all")


def test_targets_give_a_probability_and_an_integral():
    assert_estimates(volume(box(6), target=Gaussian(), seed=1), 6 * math.log(stats.norm.cdf(1) - 0.5))
    assert_estimates(volume(box(6), target=Exponential([1] * 6), seed=1), 6 * math.log(1 - math.exp(-1)))


def test_the_estimate_is_that_of_the_command(triangle_file):
    expected = json.loads(command("volume", triangle_file, "--error", 0.02, "--seed", 3, "--json").stdout)
    estimate = volume(triangle_file, 0.02, seed=3)
    assert estimate.path.tolist() == [list(point.values()) for point in expected.pop("path")]
    assert list(estimate.interval) == expected.pop("interval")
    assert estimate.volume == pytest.approx(float(expected.pop("volume")), rel=1e-3)
    del expected["seconds"], expected["body"]
    assert {name: getattr(estimate, name) for name in expected} == expected


def test_volumes_beyond_a_float_keep_their_logarithm():
    estimate = volume(Polytope(bounds=[(0, 1e20)] * 20), seed=1)
    assert_estimates(estimate, 400 * math.log(10))
    assert estimate.volume == math.inf


def test_an_empty_body_has_no_volume_and_no_path():
    estimate = volume(Polytope([[1], [-1]], [0, -1]))
    assert estimate.volume == 0
    with pytest.raises(InputError, match="no path"):
        estimate.plot()


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        (Polytope([[1]], [1]), {}, "unbounded"),
        (box(2), {"error": 0}, "error is 0"),
        (box(2), {"schedule": "slow"}, "one of gaussian"),
    ],
)
def test_bad_input_names_its_cause(body, options, message):
    with pytest.raises(InputError, match=message):
        volume(body, **options)
