"""Python's signatures, the docs and the command name exactly the options of the library's table."""

import inspect
import re
import typing
from pathlib import Path

import numpy as np
import pytest
from support import box, command

import inandout
from inandout import _core

SAMPLE, CERTIFY, VOLUME = (
    set(table.names) for table in (_core.SampleOptions, _core.CertifyOptions, _core.VolumeOptions)
)
NOT_IN_THE_TABLE = {
    *("self", "body", "bodies", "target", "threads", "max_seconds", "progress", "on_error"),
    *("n", "ess", "expected_rows", "dtype", "path", "resume", "checkpoint", "checkpoint_seconds"),
}


def keywords_of(function):
    names = set(inspect.signature(function).parameters) - {"options"}
    (typed,) = typing.get_args(inspect.signature(function).parameters["options"].annotation)
    return (names | set(typed.__annotations__)) - NOT_IN_THE_TABLE


@pytest.mark.parametrize(
    ("function", "table"),
    [
        (inandout.Sampler, SAMPLE),
        (inandout.sample, SAMPLE),
        (inandout.sample_to_file, SAMPLE | CERTIFY),
        (inandout.CertifiedSampler, CERTIFY),
        (inandout.volume, VOLUME),
        (inandout.volumes, VOLUME),
    ],
)
def test_signatures(function, table):
    assert keywords_of(function) == table


@pytest.mark.parametrize(
    ("function", "table"),
    [(inandout.Sampler, SAMPLE), (inandout.CertifiedSampler, CERTIFY), (inandout.volume, VOLUME)],
)
def test_docstrings(function, table):
    entries = re.findall(r"^([a-z_, ]+)\n    \S", inspect.getdoc(function), re.MULTILINE)
    assert set(", ".join(entries).split(", ")) - NOT_IN_THE_TABLE == table


def test_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    rows = dict(
        re.findall(r"^\| (all|`[^|]*`) \| (`[^|]*`) \|$", page.split("## Options")[1].split("\n#")[0], re.M)
    )
    shared, *own = (set(re.findall(r"`(\w+)`", cell)) - NOT_IN_THE_TABLE for cell in rows.values())
    assert [shared | names for names in own] == [SAMPLE, CERTIFY, VOLUME]


def test_the_defaults_in_signatures_are_those_of_the_library(tmp_path):
    for name in ("error", "checkpoint_seconds"):
        default = inspect.signature(inandout.volume).parameters[name].default
        assert inspect.signature(inandout.volumes).parameters[name].default == default
        shown = re.search(
            rf"--{name.replace('_', '-')} [^(]*\(default:\s+([\d.]+)", command("volume", "-h").stdout
        )
        assert float(shown[1]) == default
    assert inandout.CertifiedSampler(box(1)).plan == inandout.CertifiedSampler(box(1), None).plan


def test_numbers_of_any_real_type_are_taken_exactly():
    options = {"seed": np.uint64(2**64 - 1), "chains": 4e1, "thin": np.int8(3), "step_size": np.float32(0.1)}
    report = inandout.sample(box(2), 40, walk="In_And_Out", **options).report
    assert {name: getattr(report, name) for name in options} == options | {"step_size": pytest.approx(0.1)}
