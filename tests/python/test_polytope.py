import copy
import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, sparse, stats
from support import assert_follows, box, command, triangle

import inandout
from inandout import InputError, Polytope

A = np.array([[1.0, 1, 0], [0, 2, 1], [-1, 0, 0], [0, -1, 0], [0, 0, -1]])
B = np.array([1.0, 3, 0, 0, 0])


def rows_of(polytope):
    return inandout.sample(polytope, 50, seed=1).values


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def with_repeated_entries(matrix):
    once = sparse.csr_array(matrix / 2)
    return sparse.csr_array((once.data.repeat(2), once.indices.repeat(2), 2 * once.indptr), once.shape)


FORMS = {
    "list": np.ndarray.tolist,
    "int8": lambda a: a.astype(np.int8),
    "float16": lambda a: a.astype(np.float16),
    "longdouble": lambda a: a.astype(np.longdouble),
    "big-endian": lambda a: a.astype(">f8"),
    "object": lambda a: a.astype(object),
    "Fortran order": np.asfortranarray,
    "reversed strides": lambda a: a[::-1].repeat(2, axis=-1)[::-1, ::2],
    "read-only": read_only,
    "DataFrame": pd.DataFrame,
    "csc": sparse.csc_matrix,
    "coo": sparse.coo_array,
    "lil": sparse.lil_array,
    "repeated entries": with_repeated_entries,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_array_gives_the_same_rows_and_is_left_alone(form):
    given = form(A), form(B[:, None])
    before = copy.deepcopy(given)
    np.testing.assert_array_equal(rows_of(Polytope(*given)), rows_of(Polytope(A, B)))
    for now, then in zip(given, before, strict=True):
        if sparse.issparse(now):
            assert now.nnz == then.nnz
            now, then = now.toarray(), then.toarray()
        np.testing.assert_array_equal(now, then)


def test_a_dimension_in_doubt_warns_however_the_body_arrives(tmp_path):
    sliver = Polytope([[1, 1], [-1, -1]], [1 + 2**-50, -1], bounds=(0, 1))
    with pytest.warns(RuntimeWarning):
        sliver.save(tmp_path / "saved")
    with pytest.warns(RuntimeWarning):
        inandout.read(tmp_path / "saved")
    with pytest.warns(RuntimeWarning):
        inandout.Intersection(inandout.NormBall([0.5, 0.5], 0.3), sliver)


def test_arrays_may_be_files(tmp_path):
    np.savetxt(tmp_path / "A.csv", A, delimiter=",")
    np.savetxt(tmp_path / "b.txt", B)
    from_files = Polytope(tmp_path / "A.csv", str(tmp_path / "b.txt"))
    np.testing.assert_array_equal(rows_of(from_files), rows_of(Polytope(A, B)))


def test_a_later_change_to_an_array_does_not_reach_the_polytope():
    b = B.copy()
    polytope = Polytope(A, b)
    b[:] = -1
    assert polytope.status == "bounded"


def test_equalities_give_a_flat_body():
    simplex = Polytope(A_eq=np.ones(4), b_eq=1, bounds=(0, None))
    assert (simplex.status, simplex.dimension, simplex.facets) == ("bounded", 3, 4)
    rows = inandout.sample(simplex, 20_000, seed=1).values
    np.testing.assert_allclose(rows.sum(axis=1), 1, rtol=1e-12)
    assert_follows(rows[:, 0], stats.beta(1, 3))


@pytest.mark.parametrize(
    "bounds",
    [(0, None), [(0, None), (0, np.inf)], np.array([[0, np.inf]] * 2), optimize.Bounds(0, np.inf)],
)
def test_forms_of_bounds(bounds):
    assert Polytope([[1, 1]], [1], bounds=bounds).bounds.tolist() == [[0, np.inf]] * 2


def test_names_come_from_the_argument_then_a_frame_then_a_count():
    frame = pd.DataFrame(A, columns=["a", "b", "c"])
    assert Polytope(frame, B, names=["u", "v", "w"]).names == ("u", "v", "w")
    assert Polytope(frame, B).names == ("a", "b", "c")
    assert Polytope(A, B).names == ("x1", "x2", "x3")


def test_status_explains_an_empty_or_unbounded_body():
    empty = Polytope([[1, 0], [0, 1], [-1, 0]], [0, 5, -1])
    assert (empty.status, empty.dimension, empty.facets) == ("empty", None, None)
    assert set(re.findall(r"A\[\d]", empty.diagnosis)) == {"A[0]", "A[2]"}
    unbounded = Polytope(bounds=[(0, 1), (0, None)])
    assert unbounded.status == "unbounded"
    assert "x2" in unbounded.diagnosis
    assert Polytope(bounds=[(2, 2)]).status == "point"


def test_with_bounds_leaves_the_original():
    square = box(2)
    assert square.with_bounds({"x2": (None, 3)}).bounds.tolist() == [[0, 1], [-np.inf, 3]]
    assert square.bounds.tolist() == [[0, 1], [0, 1]]


@pytest.mark.parametrize(("maximise", "low"), [(True, 1.5), (False, 1)])
def test_objective_fraction_keeps_the_part_near_the_optimum(maximise, low):
    body = Polytope(bounds=[(1, 2), (0, 1)], objective=[1, 0], maximise=maximise)
    rows = inandout.sample(body.with_objective_fraction(0.75), 20_000, seed=1)
    assert_follows(rows["x1"], stats.uniform(low, 0.5 if maximise else 0.25))
    assert body.with_objective_fraction(1).dimension == 1


def test_a_default_bound_closes_only_the_open_sides():
    body = Polytope(bounds=[(0, None), (None, None), (-20, 3)]).with_default_bound(10)
    assert body.bounds.tolist() == [[0, 10], [-10, 10], [-20, 3]]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_tolerance_sets_how_much_noise_is_repaired_and_carries_over():
    assert triangle().with_bounds({"x1": (1 + 1e-9, None)}).status == "point"
    assert triangle().with_tolerance(0).with_bounds({"x1": (1 + 1e-9, None)}).status == "empty"
    assert triangle().with_bounds({"x1": (1 + 1e-5, None)}).with_tolerance(1e-4).status == "point"


def test_the_rounded_triangle_is_equilateral_about_its_centroid():
    A, b, basis, shift = triangle().rounded()
    corners = [shift + basis @ np.linalg.solve(np.delete(A, k, 0), np.delete(b, k)) for k in range(3)]
    assert sorted(np.round(corners, 9).tolist()) == [[0, 0], [0, 1], [1, 0]]
    np.testing.assert_allclose(A @ A.T, 1.5 * np.eye(3) - 0.5, atol=0.1)
    np.testing.assert_allclose(shift, 1 / 3, atol=0.05)


def test_a_saved_body_serves_python_and_the_command(tmp_path):
    triangle().save(tmp_path / "saved.body")
    np.testing.assert_array_equal(rows_of(tmp_path / "saved.body"), rows_of(triangle()))
    assert inandout.read(tmp_path / "saved.body").with_bounds({"x1": (0, 0)}).dimension == 1
    assert json.loads(command("info", tmp_path / "saved.body", "--json").stdout)["facets"] == 3


def test_integer_variables_are_refused_unless_relaxed(tmp_path):
    path = tmp_path / "model.lp"
    path.write_text("max\n x\nst\n x + count <= 1\ngeneral\n count\nend\n")
    with pytest.raises(InputError, match="count"):
        inandout.read(path)
    assert inandout.read(path, relax_integers=True).dimension == 2


def test_a_bad_file_gives_the_message_of_the_command(tmp_path):
    path = tmp_path / "bad.ine"
    path.write_text("begin\n1 2 real\n1 oops\nend\n")
    with pytest.raises(InputError) as raised:
        inandout.read(path)
    assert command("info", path).stderr == f"inandout: {raised.value}\n"


def test_a_message_may_quote_bytes_that_are_not_text(tmp_path):
    (tmp_path / "bad.ine").write_bytes(b"begin\n1 2 real\n1 caf\xe9\nend\n")
    with pytest.raises(InputError, match="caf"):
        inandout.read(tmp_path / "bad.ine")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Polytope(), "number of variables is unknown"),
        (lambda: Polytope(A), "A and b need each other"),
        (lambda: Polytope(A, B[:2]), "A has 5 rows, but b has 2"),
        (lambda: Polytope(A, A), "b has the shape (5, 3)"),
        (lambda: Polytope(np.ones((2, 2, 2)), [1, 1]), "must be a matrix"),
        (lambda: Polytope([[1, 2], [3]], [1, 1]), "A must hold real numbers"),
        (lambda: Polytope(A * 1j, B), "complex128"),
        (lambda: Polytope([["1"]], [1]), "A must hold real numbers"),
        (lambda: Polytope(np.ma.masked_equal(A, 2), B), "masked"),
        (lambda: Polytope(A, B, [[1, 1]], [1]), "3 in A, 2 in A_eq"),
        (lambda: Polytope(A, B, bounds=[(0, 1)] * 2), "3 in A, 2 in bounds"),
        (lambda: Polytope(A, B, bounds=[0, 1, 2]), "(low, high) pair"),
        (lambda: Polytope(A, B, names=["a", "b", "a"]), "2 variables are named 'a'"),
        (
            lambda: Polytope(pd.DataFrame({"a": [1]}), 1, pd.DataFrame({"b": [1]}), 1),
            "A_eq has the label 'b'",
        ),
        (lambda: Polytope([[1, np.nan]], [1]).status, "A[0] has the coefficient nan for x2"),
        (lambda: Polytope([[1]], [np.nan]).status, "A[0] has the bounds"),
        (lambda: box(1).with_bounds({"y": (0, 1)}), "no variable named 'y'"),
        (lambda: box(1).with_bounds({"x1": (2, 1)}), "low <= high"),
        (lambda: box(1).with_objective_fraction(0.5), "needs an objective"),
        (lambda: Polytope([[1]], [1]).rounded(), "the body is unbounded"),
        (lambda: inandout.read("absent.ine"), "absent.ine"),
    ],
)
def test_bad_input_names_its_cause(make, message):
    with pytest.raises(InputError, match=re.escape(message)):
        make()
