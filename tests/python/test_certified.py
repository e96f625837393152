import dataclasses
import json
import math

import numpy as np
import pytest
from scipy import stats
from support import assert_follows, box, command, triangle

from inandout import CertifiedSampler, InputError


def as_json(value):
    if dataclasses.is_dataclass(value) or hasattr(value, "_asdict"):
        fields = value._asdict() if isinstance(value, tuple) else vars(value)
        return {name: as_json(field) for name, field in fields.items() if not name.startswith("_")}
    if isinstance(value, tuple):
        return list(map(as_json, value))
    return None if value == math.inf else value


def test_certified_rows_are_uniform():
    samples = CertifiedSampler(triangle(), 0.5, seed=1).draw(1000)
    assert samples.report.certificate.epsilon == 0.5
    assert_follows(samples["x1"], stats.beta(1, 2))


def test_plan_and_rows_are_those_of_the_command(triangle_file, tmp_path):
    flags = ["--certify", 0.2, "--failure", 0.01, "--talk-schedule", "-n", 20, "--seed", 4]
    result = command("sample", triangle_file, *flags, "-o", tmp_path / "theirs.npy", "--json")
    expected = json.loads(result.stdout)
    sampler = CertifiedSampler(triangle_file, 0.2, failure=0.01, talk_schedule=True, expected_rows=20, seed=4)
    report = as_json(sampler.draw_to_file(tmp_path / "ours.npy", 20))
    np.testing.assert_array_equal(np.load(tmp_path / "ours.npy"), np.load(tmp_path / "theirs.npy"))
    assert report.pop("seconds").keys() == expected.pop("seconds").keys()
    assert report == expected
    assert (report["thin"], report["certificate"]["inner_radius"]) == (sampler.plan.certificate.iterations, 1)
    assert as_json(sampler.plan) == json.loads(
        command("sample", triangle_file, *flags, "--plan", "--json").stdout
    )
    assert str(sampler.plan) in result.stderr


def test_a_batch_that_would_take_days_is_refused_and_a_small_one_still_drawn(tmp_path):
    sampler = CertifiedSampler(box(2), seed=1)
    with pytest.raises(InputError):
        sampler.draw_to_file(tmp_path / "rows.npy", 1e13)
    assert sampler.draw(2).values.shape == (2, 2)


@pytest.mark.parametrize("options", [{"epsilon": 0}, {"failure": 2}])
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        CertifiedSampler(box(2), **options)
