import json
import math
import threading

import numpy as np
import pytest
from support import box, command, triangle

from inandout import (
    CertifiedSampler,
    Density,
    Exponential,
    InputError,
    OracleBody,
    Polytope,
    sample_to_file,
    volume,
    volumes,
)

OFTEN = {"checkpoint_seconds": 1e-9, "device": "cpu", "threads": 1}


def stop_at(path):
    def progress(stage, share):
        if path.exists():
            raise KeyboardInterrupt

    return progress


def simplex(dimension):
    return Polytope(np.ones(dimension), 1, bounds=(0, None))


def figures(estimate):
    return estimate.seed, estimate.log_volume, estimate.standard_error, estimate.path.tolist()


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        (
            {"n": 400_000, "walk": "billiard", "thin": 100},
            ["-n", 400_000, "--walk", "billiard", "--thin", 100],
        ),
        ({"n": 60_000, "epsilon": 0.1}, ["-n", 60_000, "--certify", 0.1]),
    ],
)
@pytest.mark.parametrize("by_command", [False, True])
def test_resumed_rows_are_the_unbroken_ones(triangle_file, tmp_path, options, flags, by_command):
    whole, rows, saved = tmp_path / "whole.npy", tmp_path / "rows.npy", tmp_path / "rows.npy.resume"
    sample_to_file(triangle_file, whole, seed=1, device="cpu", **options)
    options = options | OFTEN | {"resume": True}
    with pytest.raises(KeyboardInterrupt):
        sample_to_file(triangle_file, rows, seed=1, progress=stop_at(saved / "rows"), **options)
    with pytest.raises(InputError, match="another seed"):
        sample_to_file(triangle_file, rows, seed=2, **options)
    with pytest.raises(InputError, match="another body"):
        sample_to_file(box(2), rows, **options)
    if by_command:
        command("sample", triangle_file, "-o", rows, "--resume", "--device", "cpu", *flags).check_returncode()
    else:
        assert sample_to_file(triangle_file, rows, **options).seed == 1
    assert rows.read_bytes() == whole.read_bytes()
    assert not saved.exists()


def test_rows_with_epsilon_are_certified_with_or_without_a_checkpoint(tmp_path):
    expected = CertifiedSampler(triangle(), 0.3, seed=1).draw(20)
    for resume in (False, True):
        report = sample_to_file(triangle(), tmp_path / "rows.npy", 20, epsilon=0.3, seed=1, resume=resume)
        assert report.certificate == expected.report.certificate
        np.testing.assert_array_equal(np.load(tmp_path / "rows.npy"), expected.values)


def test_a_resumed_volume_is_the_unbroken_one(tmp_path):
    saved, options = tmp_path / "saved", {"error": 0.003, "seed": 1, **OFTEN}
    with pytest.raises(KeyboardInterrupt):
        volume(simplex(20), checkpoint=saved, progress=stop_at(saved / "state"), **options)
    with pytest.raises(InputError, match="another target"):
        volume(simplex(20), checkpoint=saved, target=Exponential([1] * 20), **options)
    with pytest.raises(InputError, match="another tolerance"):
        volume(simplex(20).with_tolerance(0), checkpoint=saved, **options)
    assert figures(volume(simplex(20), checkpoint=saved, **options)) == figures(
        volume(simplex(20), **options)
    )
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("threads", [1, 2, 8])
def test_each_of_many_bodies_gets_its_estimate_alone(threads):
    bodies = [simplex(d) for d in (3, 9, 5, 7)]
    together = volumes(iter(bodies), seed=5, threads=threads)
    assert all("bounded" in repr(body) for body in bodies)  # so they stay prepared
    alone = [volume(simplex(d), seed=5 + i) for i, d in enumerate((3, 9, 5, 7))]
    assert list(map(figures, together)) == list(map(figures, alone))


def test_many_volumes_are_those_of_the_command(triangle_file):
    expected = json.loads(command("volume", triangle_file, triangle_file, "--seed", 2, "--json").stdout)
    estimates = volumes([triangle_file] * 2, seed=2)
    assert [each.log_volume for each in estimates] == [each["log_volume"] for each in expected["bodies"]]
    assert volumes([]) == []
    with pytest.raises(TypeError, match="must be a list"):
        volumes(str(triangle_file))


def test_a_target_is_matched_with_each_body():
    bodies = [Polytope(bounds={"a": (0, 1), "b": (0, 9)}, names=names) for names in (["a", "b"], ["b", "a"])]
    for estimate in volumes(bodies, target=Exponential({"a": 0, "b": 1}), seed=1):
        assert estimate.log_volume == pytest.approx(0, abs=0.2)


def test_a_failure_names_its_body_and_loses_no_other(tmp_path):
    bodies, options = [box(2), Polytope([[1]], [1])], {"seed": 1, "checkpoint": tmp_path / "saved", **OFTEN}
    with pytest.raises(InputError, match="unbounded") as failure:
        volumes(bodies, **options)
    assert failure.value.__notes__ == ["in body 1"]
    kept, message = volumes(bodies, on_error=str, **options)
    assert "unbounded" in message
    assert volumes(bodies, on_error=str, **options)[0].seconds.sample == kept.seconds.sample


def test_many_bodies_stop_on_request():
    def stop(stage, share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        volumes([simplex(30)] * 4, 1e-5, threads=2, progress=stop, on_error=str, max_seconds=60)


def test_oracles_stay_on_the_calling_thread_and_have_no_checkpoint(tmp_path):
    def contains(x):
        assert threading.current_thread() is threading.main_thread()
        return (x**2).sum(axis=1) <= 1

    disc, bell = OracleBody(contains, [0, 0], 0.5, 2), Density(lambda x: (x**2).sum(axis=1), [0, 0])
    for estimate in volumes([disc, bell], 0.1, seed=1, threads=2):
        assert estimate.log_volume == pytest.approx(math.log(math.pi), abs=0.4)
    with pytest.raises(InputError, match="oracle"):
        volume(disc, checkpoint=tmp_path / "saved")
    with pytest.raises(InputError, match="oracle"):
        sample_to_file(bell, tmp_path / "rows.npy", resume=True)
    assert list(tmp_path.iterdir()) == []
