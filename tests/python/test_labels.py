"""Labelled arguments give the same result in any order."""

import numpy as np
import pandas as pd
import pytest
import xarray
from support import command

from inandout import (
    Density,
    Exponential,
    Gaussian,
    InputError,
    Intersection,
    NormBall,
    OracleBody,
    Polytope,
    sample,
)

NAMES = ["rye", "oats", "barley"]
ROWS = ["land", "water", "labour", "cash"]
A = pd.DataFrame([[1, 2, 3], [3, 1, 1], [1, 4, 1], [2, 2, 5]], index=ROWS, columns=NAMES)
B = pd.Series([10, 12, 14, 16], index=ROWS)
BOUNDS = pd.DataFrame({"lower": [0, -1, 0.5], "upper": [2, 3, 4]}, index=NAMES)
MEAN = pd.Series([0.3, 1, 2], index=NAMES)
COV = pd.DataFrame([[1, 0.2, 0], [0.2, 2, 0.5], [0, 0.5, 3]], index=NAMES, columns=NAMES)


def rows(body, **options):
    return sample(body, 40, seed=1, **options).values


def shuffled(value, rng):
    value = value.iloc[rng.permutation(len(value))]
    return value.iloc[:, rng.permutation(value.shape[1])] if value.ndim == 2 else value


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_labels_changes_nothing(seed):
    def draw(arrange):
        body = Polytope(
            A, arrange(B), arrange(A.iloc[:1] * MEAN), 5, arrange(BOUNDS), objective=arrange(MEAN)
        )
        ball = NormBall(arrange(MEAN), 3, matrix=arrange(COV.iloc[:1]))
        return [
            rows(body.with_objective_fraction(0.5)),
            rows(body, target=Gaussian(arrange(MEAN), cov=arrange(COV))),
            rows(body, target=Exponential(arrange(MEAN))),
            rows(Intersection([ball, NormBall.ellipsoid(arrange(MEAN), arrange(COV), 9)], body)),
        ]

    rng = np.random.default_rng(seed)
    np.testing.assert_allclose(draw(lambda value: shuffled(value, rng)), draw(np.asarray), atol=1e-9)


@pytest.mark.parametrize(
    "convert",
    [dict, pd.Series.to_frame, lambda mean: mean.to_frame().T, xarray.DataArray],
    ids=["dict", "column", "row", "xarray"],
)
def test_a_mean_may_be_labelled_in_many_ways(convert):
    body = Polytope(bounds=BOUNDS, names=NAMES)
    expected = rows(body, target=Gaussian(MEAN.values))
    np.testing.assert_array_equal(rows(body, target=Gaussian(convert(MEAN[::-1]))), expected)


def test_files_are_matched_as_frames_are_and_as_the_command_does(tmp_path):
    paths = [tmp_path / f"{name}.csv" for name in ("A", "b", "mean", "cov")]
    for value, path in zip([A, B[::-1], MEAN[::-1], COV.iloc[[1, 2, 0], ::-1]], paths, strict=True):
        value.to_csv(path)
    expected = rows(Polytope(A.values, B.values), target=Gaussian(MEAN.values, cov=COV.values))
    body = Polytope(*paths[:2])
    np.testing.assert_array_equal(rows(body, target=Gaussian(paths[2], cov=paths[3])), expected)

    body.save(tmp_path / "body")
    target = ["--target", "gaussian", "--mean", paths[2], "--cov", paths[3]]
    command("sample", tmp_path / "body", "-n", 40, "--seed", 1, "-o", tmp_path / "rows.npy", *target)
    np.testing.assert_array_equal(np.load(tmp_path / "rows.npy"), expected)


@pytest.mark.parametrize(
    "text",
    [
        "# barley oats rye\n2 1 0.3\n",
        "# from the lab\n0.3 1 2\n",
        '"V1","V2","V3"\n0.3,1,2\n',
        ",0\n0,0.3\n1,1\n2,2\n",
    ],
)
def test_words_above_a_vector_are_labels_only_where_they_name_something(text, tmp_path):
    path = tmp_path / "mean.txt"
    path.write_text(text)
    body = Polytope(A, B)
    expected = rows(body, target=Gaussian(MEAN.values))
    np.testing.assert_array_equal(rows(body, target=Gaussian(path)), expected)
    body.save(tmp_path / "body")
    target = ["--target", "gaussian", "--mean", path]
    command("sample", tmp_path / "body", "-n", 40, "--seed", 1, "-o", tmp_path / "rows.npy", *target)
    np.testing.assert_array_equal(np.load(tmp_path / "rows.npy"), expected)


def test_bounds_may_be_pairs_by_name():
    pairs = {"oats": (None, 3), "barley": (0.5, 4), "rye": (0, 2)}
    expected = [[0, 2], [-np.inf, 3], [0.5, 4]]
    for bounds in pairs, pd.Series(pairs), pd.DataFrame(expected, NAMES, ["min", "max"]).T.iloc[::-1, ::-1]:
        np.testing.assert_array_equal(Polytope(A, B, bounds=bounds).bounds, expected)


def test_the_centre_of_an_oracle_and_the_start_of_a_density_are_matched():
    ball = OracleBody(lambda x: ((x - MEAN.values) ** 2).sum(axis=1) <= 1, MEAN[::-1], 1, 1, names=NAMES)
    np.testing.assert_allclose(sample(ball, 2000, seed=1).values.mean(axis=0), MEAN, atol=0.1)
    box = Density(
        lambda x: np.where(abs(x - MEAN.values).max(axis=1) < 0.5, 0, np.inf), MEAN[::-1], names=NAMES
    )
    assert box.names == tuple(NAMES)


def test_labels_on_a_body_without_names_go_by_position_and_agree_with_each_other():
    body = Polytope(A.values, B.values)
    expected = rows(body, target=Gaussian(MEAN.values, cov=COV.values))
    np.testing.assert_array_equal(rows(body, target=Gaussian(MEAN, cov=COV.iloc[::-1, ::-1])), expected)


def test_row_numbers_left_by_filtering_or_sorting_a_table_are_no_names():
    table = A.reset_index(drop=True).assign(b=B.values).iloc[[3, 0, 2]]
    expected = rows(Polytope(table[NAMES].values, table["b"].values, bounds=BOUNDS.values))
    for matrix, side in (table[NAMES], table["b"].sort_index()), (table[NAMES].values, table["b"]):
        np.testing.assert_array_equal(rows(Polytope(matrix, side, bounds=BOUNDS.values)), expected)


@pytest.mark.parametrize(
    ("mean", "message"),
    [
        (MEAN.rename({"rye": "wheat"}), "label 'wheat', but there is no variable"),
        (MEAN.iloc[1:], "no number for the variable 'rye'"),
        (MEAN.rename({"rye": "oats"}), "label 'oats' twice"),
        (pd.Series([1, 2, 3], index=[2, 0, 1]), "label '2'"),
    ],
)
def test_a_label_that_does_not_fit_is_named(mean, message):
    with pytest.raises(InputError, match=message):
        sample(Polytope(A, B), target=Gaussian(mean))


def test_a_side_for_an_unknown_row_is_named():
    with pytest.raises(InputError, match="b has the label 'fuel', but there is no row of A"):
        Polytope(A, B.rename({"cash": "fuel"}))
