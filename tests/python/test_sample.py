import itertools
import json
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats
from support import assert_follows, box, command, triangle

import inandout
from inandout import Exponential, Gaussian, InputError, Polytope, Sampler, _core, sample


@pytest.mark.parametrize("walk", _core.walks)
def test_every_walk_is_uniform_on_a_triangle(walk):
    samples = sample(triangle(), 20_001, walk=walk, seed=1)
    assert samples.values.shape == (20_001, 2)
    assert walk in ("auto", samples.report.walk)
    assert_follows(samples["x2"], stats.beta(1, 2))


def test_a_gaussian_is_cut_off_by_the_body():
    samples = sample(box(2), 20_000, target=Gaussian([0, 1], sigma=0.5), seed=1)
    assert_follows(samples["x1"], stats.truncnorm(0, 2, 0, 0.5))
    assert_follows(samples["x2"], stats.truncnorm(-2, 0, 1, 0.5))


def test_a_covariance_shapes_the_gaussian():
    half_plane = Polytope([[-1, 1]], [0])
    x, y = sample(half_plane, 20_000, target=Gaussian(cov=[[2, 1], [1, 2]]), seed=1).values.T
    assert_follows(x + y, stats.norm(0, np.sqrt(6)))
    assert_follows(x - y, stats.halfnorm(0, np.sqrt(2)))


def test_an_exponential_decays_along_its_slope():
    samples = sample(box(2), 20_000, target=Exponential([3, 0]), seed=1)
    assert_follows(samples["x1"], stats.truncexpon(3, scale=1 / 3))
    assert_follows(samples["x2"], stats.uniform())


@pytest.mark.parametrize(
    "options",
    [{}, {"walk": "in-and-out", "chains": 48, "thin": 7, "step_size": 0.25, "max_trials": 5}, {"ess": 3000}],
)
def test_rows_and_report_are_those_of_the_command(triangle_file, tmp_path, options):
    flags = [part for name, value in options.items() for part in ("--" + name.replace("_", "-"), value)]
    result = command("sample", triangle_file, "-o", tmp_path / "rows.npy", "--seed", 5, "--json", *flags)
    samples = sample(triangle_file, seed=5, **options)
    np.testing.assert_array_equal(samples.values, np.load(tmp_path / "rows.npy"))
    expected = json.loads(result.stdout)
    assert tuple(expected.pop("seconds")) == samples.report.seconds._fields
    assert {name: getattr(samples.report, name) for name in expected} == expected


def test_the_reported_seed_repeats_a_run_on_any_thread_count():
    first = sample(box(3), 500)
    np.testing.assert_array_equal(sample(box(3), 500, seed=first.report.seed, threads=1).values, first.values)
    assert sample(box(3), 500).report.seed != first.report.seed


@pytest.mark.parametrize("n", [0, 1, np.int16(33), 1e3])
def test_there_are_exactly_n_rows(n):
    assert sample(box(3), n, seed=2**64 - 1).values.shape == (n, 3)


def test_single_precision_is_the_rounded_double():
    single = sample(box(3), 100, seed=1, dtype="float32").values
    assert single.dtype == np.float32
    np.testing.assert_array_equal(single, sample(box(3), 100, seed=1).values.astype(np.float32))


def test_batches_never_repeat_and_stay_uniform():
    batches = Sampler(box(4), seed=1).batches(1000)
    rows = np.concatenate([batch.values for batch in itertools.islice(batches, 20)])
    assert len(np.unique(rows, axis=0)) == 20_000
    assert_follows(rows[:, 3], stats.uniform())


def test_threads_may_share_a_sampler():
    shared, alone = Sampler(box(4), seed=1), Sampler(box(4), seed=1)
    with ThreadPoolExecutor(4) as pool:
        together = [batch.values.tobytes() for batch in pool.map(shared.draw, [20_000] * 4)]
    assert sorted(together) == sorted(alone.draw(20_000).values.tobytes() for _ in range(4))


def test_rows_left_on_the_device_are_the_same_rows():
    rows = Sampler(box(4), seed=1, device="cpu").draw_on_device(1001)
    assert (rows.shape, rows.__dlpack_device__()) == ((1001, 4), (1, 0))
    with pytest.raises(BufferError):
        rows.__dlpack__(dl_device=(2, 0))
    shared, copied = np.from_dlpack(rows), np.from_dlpack(rows, copy=True)
    assert np.shares_memory(shared, np.from_dlpack(rows))
    assert not np.shares_memory(shared, copied)
    assert shared.ctypes.data % 64 == 0  # or JAX would copy them
    np.testing.assert_array_equal(shared, copied)
    del rows
    np.testing.assert_array_equal(shared, Sampler(box(4), seed=1, device="cpu").draw(1001).values)


def test_a_file_holds_the_same_rows(tmp_path):
    expected = sample(triangle(), 300, seed=1).values
    assert inandout.sample_to_file(triangle(), tmp_path / "rows.npy", 300, seed=1).rows == 300
    inandout.sample_to_file(triangle(), tmp_path / "rows.csv", 300, seed=1)
    np.testing.assert_array_equal(np.load(tmp_path / "rows.npy"), expected)
    np.testing.assert_array_equal(np.loadtxt(tmp_path / "rows.csv", delimiter=",", skiprows=1), expected)


def test_a_failed_run_leaves_the_files_as_they_were(tmp_path):
    path = tmp_path / "half_line.csv"
    path.write_text("1,1\n")
    with pytest.raises(InputError, match="unbounded"):
        inandout.sample_to_file(inandout.read(path), path)
    with pytest.raises(InputError, match="would replace the input"):
        inandout.sample_to_file(path, path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "1,1\n")]


def test_a_time_limit_raises_not_converged():
    with pytest.raises(inandout.NotConverged, match="time limit"):
        sample(box(50), 100, max_seconds=1e-9)


def test_more_rows_than_memory_raise_memory_error():
    with pytest.raises(MemoryError):
        sample(box(5), 1e15)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": -1}, "n is -1"),
        ({"n": 1.5}, "n is 1.5"),
        ({"n": float("nan")}, "n is nan"),
        ({"n": "10"}, "n is '10'"),
        ({"ess": 0}, "ess is 0"),
        ({"dtype": int}, "float64 or float32"),
        ({"walk": "stroll"}, "one of auto, in-and-out"),
        ({"chains": 0}, "chains is 0"),
        ({"thin": True}, "thin is True"),
        ({"step_size": -1}, "step_size is -1"),
        ({"seed": 2**64}, "seed is"),
        ({"device": "tpu"}, "tpu"),
        ({"threads": 0}, "threads is 0"),
        ({"progress": "yes"}, "progress is 'yes'"),
        ({"target": Gaussian([0])}, "has 1 entries"),
        ({"target": Gaussian(sigma=1, cov=np.eye(2))}, "not both"),
        ({"target": Gaussian(cov=[1, 0, 0, 1])}, "square"),
        ({"target": Gaussian(cov=[[1, 2], [2, 1]])}, "positive definite"),
    ],
)
def test_a_bad_option_names_its_cause(options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        sample(box(2), **options)


def test_an_argument_of_the_wrong_kind_is_a_type_error():
    with pytest.raises(TypeError, match="not ndarray"):
        sample(np.eye(2))
    with pytest.raises(TypeError, match="must be a Gaussian"):
        sample(box(2), target="gaussian")
    with pytest.raises(TypeError, match="thinning"):
        sample(box(2), thinning=3)
