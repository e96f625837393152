"""Files as NumPy, SciPy, pandas, cobrapy and the packers write them."""

import bz2
import gzip
import lzma
import zipfile

import numpy as np
import pytest

import inandout
from inandout import InputError

A = np.array([[-1, 0], [0, -1], [1, 2.5]])
B = np.array([0, 0, 1500])


def rows_of(body):
    return inandout.sample(body, 8, seed=1).values


def assert_reads_as(path, expected):
    np.testing.assert_array_equal(rows_of(inandout.read(path)), rows_of(expected))


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("dtype", ["f8", ">f8", "f4", "i2", ">i8"])
def test_npz_of_any_layout(tmp_path, save, order, dtype):
    a = np.vstack([np.eye(3), -np.eye(3), np.random.default_rng(1).integers(-5, 6, (4, 3))])
    b = np.arange(1, 11)
    save(tmp_path / "body.npz", A=np.array(a, dtype, order=order), b=b.astype(dtype))
    assert_reads_as(tmp_path / "body.npz", inandout.Polytope(a, b))


def test_npz_with_equalities_bounds_and_names(tmp_path):
    np.savez(tmp_path / "body.npz", A_eq=[1, 1, 1], b_eq=1, bounds=(0, np.inf), names=["é", "rye", "oats"])
    rows = rows_of(body := inandout.read(tmp_path / "body.npz"))
    assert list(body.names) == ["é", "rye", "oats"]
    assert body.bounds.tolist() == [[0, np.inf]] * 3
    np.testing.assert_allclose(rows.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"A": A}, "'A' needs 'b'"),
        ({"arr_0": A, "arr_1": B}, "name the arrays"),
        ({"A": A, "b": B[:2]}, "must hold 3 numbers"),
        ({"A": A, "b": B, "bounds": (0, None)}, "np.inf for None"),
        ({"A": A, "b": B, "b_eq": 1}, "'b_eq' needs 'A_eq'"),
        ({"A": A + 0j, "b": B}, "'A' is of a type"),
        ({"A": A, "b": B + 2**60 + 1}, "53 bits"),
    ],
)
def test_npz_faults_are_named(tmp_path, arrays, message):
    np.savez(tmp_path / "body.npz", **arrays)
    with pytest.raises(InputError, match=message):
        inandout.read(tmp_path / "body.npz")


def write_zip(path, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._body", "resource fork")
        archive.writestr("folder/", "")
        archive.writestr("folder/body", content)


@pytest.mark.parametrize("packer", [gzip, bz2, lzma, zipfile])
@pytest.mark.parametrize("prepared", [False, True])
def test_packed_files_and_their_damage(tmp_path, packer, prepared):
    plain, packed = tmp_path / "plain", tmp_path / "packed"
    if prepared:
        inandout.Polytope(A, B).save(plain)
    else:
        np.savetxt(plain, np.c_[A, B])
    if packer is zipfile:
        write_zip(packed, plain.read_bytes())
    else:
        packed.write_bytes(packer.compress(plain.read_bytes()))
    assert_reads_as(packed, inandout.Polytope(A, B))
    packed.write_bytes(packed.read_bytes()[: packed.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match="cut short"):
        inandout.read(packed)


@pytest.mark.parametrize("index", [[0, 1, 2], [7, 3, 12], ["p", "q", "r"]])
@pytest.mark.parametrize("index_name", [None, "row"])
def test_pandas_text_tables(tmp_path, index, index_name):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(np.c_[A, B], pandas.Index(index, name=index_name), ["rye", "oats", "b"])
    (tmp_path / "body.txt").write_text(frame.to_string())
    assert list(inandout.read(tmp_path / "body.txt").names) == ["rye", "oats"]
    assert_reads_as(tmp_path / "body.txt", inandout.Polytope(A, B))


@pytest.mark.parametrize("compress", [False, True])
def test_scipy_mat_with_names_and_coupling(tmp_path, compress):
    scipy_io = pytest.importorskip("scipy.io")
    model = {"S": [[1.0, -1]], "lb": [0, 0], "ub": [9, 9], "rxns": ["süd", "n"], "C": [[1, 1]], "d": 4}
    scipy_io.savemat(tmp_path / "a.mat", {"model": model | {"dsense": "L"}}, do_compression=compress)
    body = inandout.read(tmp_path / "a.mat")
    assert list(body.names) == ["süd", "n"]
    assert rows_of(body).max() <= 2


def test_cobrapy_exports(tmp_path):
    cobra = pytest.importorskip("cobra")
    model = cobra.io.load_model("textbook")
    cobra.io.save_matlab_model(model, tmp_path / "model.mat")
    body = inandout.read(tmp_path / "model.mat")
    assert (body.dimension, list(body.names)) == (24, model.reactions.list_attr("id"))
    (tmp_path / "model.lp").write_text(model.solver.to_lp())
    with pytest.raises(InputError, match="forward and a reverse part"):
        inandout.read(tmp_path / "model.lp")
