import gc
import math
import re

import numpy as np
import pytest
from scipy import stats
from support import assert_follows, box

from inandout import (
    CertifiedSampler,
    Density,
    Gaussian,
    InputError,
    Intersection,
    NormBall,
    OracleBody,
    Sampler,
    sample,
    volume,
)


def in_ball(points):
    return (points**2).sum(axis=1) <= 1


def exponential_potential(points):
    return np.where(points.min(axis=1) >= 0, points @ [1, 2], np.inf)


@pytest.fixture(scope="module")
def density():
    return Density(exponential_potential, [1, 1], names=["a", "b"])


def test_a_python_function_gives_a_uniform_ball_and_its_volume():
    ball = OracleBody(in_ball, [0.2, 0, 0], 0.1, 5)
    assert_follows(np.linalg.norm(sample(ball, 4000, seed=1).values, axis=1) ** 3, stats.uniform())
    assert volume(ball, seed=1).log_volume == pytest.approx(math.log(4 / 3 * math.pi), abs=0.2)


def test_a_sampler_keeps_its_oracle_alive_and_the_oracle_may_change_its_points():
    def contains(points):
        points **= 2
        return points.sum(axis=1) <= 1

    sampler = Sampler(OracleBody(contains, [0, 0], 1, 1), expected_rows=2000, seed=1)
    del contains
    gc.collect()
    assert_follows((sampler.draw(2000).values ** 2).sum(axis=1), stats.uniform())


def test_a_potential_gives_its_law_and_its_integral(density):
    samples = sample(density, 4000, seed=1)
    assert (samples.values.shape, samples.names, samples.report.dimension) == ((4000, 2), ("a", "b"), 2)
    assert_follows(samples["a"], stats.expon())
    assert_follows(samples["b"], stats.expon(scale=0.5))
    assert volume(density, seed=1).log_volume == pytest.approx(math.log(0.5), abs=0.2)


def test_a_file_of_a_density_has_only_its_variables(density, tmp_path):
    Sampler(density, expected_rows=3, seed=1).draw_to_file(tmp_path / "rows.csv", 3)
    lines = (tmp_path / "rows.csv").read_text().splitlines()
    assert (lines[0], [line.count(",") for line in lines]) == ("a,b", [1] * 4)


def test_a_density_takes_no_other_target(density):
    with pytest.raises(InputError, match="its own target"):
        sample(density, target=Gaussian())
    with pytest.raises(InputError, match="not a Density"):
        CertifiedSampler(density)


def test_a_mixture_is_refused_as_not_convex():
    with pytest.raises(InputError, match="not convex"):
        Density(lambda x: -np.logaddexp(-((x[:, 0] - 5) ** 2) / 2, -((x[:, 0] + 5) ** 2) / 2), [5])


@pytest.mark.filterwarnings("error")
def test_a_potential_may_overflow_far_beyond_its_mass():
    def potential(points):
        size = np.exp(np.abs(points[:, 0]))
        return 3 * np.abs(points[:, 0]) * (size / size)

    assert_follows(sample(Density(potential, [0]), 2000, seed=1)["x1"], stats.laplace(scale=1 / 3))


def test_what_an_oracle_raises_passes_through():
    with pytest.raises(ZeroDivisionError):
        OracleBody(lambda points: 1 / 0, [0], 1, 1)


def test_balls_and_a_polytope_intersect():
    corner = Intersection(NormBall([0, 0, 0], p=1), box(3))
    assert_follows(sample(corner, 10_000, seed=1)["x1"], stats.beta(1, 3))
    form = np.array([[2, 1], [1, 3]])
    rows = sample(Intersection([NormBall.ellipsoid([1, 1], form, 2)]), 10_000, seed=1).values - 1
    assert_follows(((rows @ form) * rows).sum(axis=1), stats.uniform(0, 4))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: OracleBody(lambda points: True, [0], 1, 1), "returned the shape ()"),
        (lambda: OracleBody(lambda points: points[:, 0], [0], 1, 1), "must return booleans"),
        (lambda: OracleBody(in_ball, [0], 0, 1), "inner_radius is 0"),
        (lambda: OracleBody(in_ball, [3, 3], 0.1, 9), "centre"),
        (lambda: Density(lambda points: np.full(len(points), np.nan), [1]), "NaN at [1.0]"),
        (lambda: NormBall([0, 0], matrix=np.ones((2, 3))), "the centre has 2 entries"),
    ],
)
def test_bad_input_names_its_cause(make, message):
    with pytest.raises(InputError, match=re.escape(message)):
        make()
