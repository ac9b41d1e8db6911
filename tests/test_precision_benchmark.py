"""The benchmark of eight-bit arithmetic, on a stored encoder model."""

import tarfile
from dataclasses import replace
from pathlib import Path

from benchmarks.speed import precision
from tests.conftest import RECORDS
from tfate.inference.local.session import VARIABLE


def test_it_scores_both_ways_and_names_a_model_that_has_only_one(tmp_path, monkeypatch, capsys):
    with tarfile.open(Path(__file__).parent / "stored/format1/encoder.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    known = next(record for record in RECORDS if record.aspects)
    monkeypatch.setenv(VARIABLE, "int8")
    monkeypatch.setattr(
        precision, "validation_records", lambda _: [known, replace(known, aspects=())]
    )
    precision.compare([str(tmp_path), "semeval"])
    printed = capsys.readouterr().out
    assert "| 2 | 66.67 | 66.67 | +0.00 |" in printed
    assert "`semeval` runs in float32 here." in printed
