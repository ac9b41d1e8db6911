"""Files that earlier releases wrote must go on opening. Never regenerate those in `stored/`."""

import tarfile
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf

from tests.conftest import spans
from tfate import Extractor
from tfate.config import Config, load_settings
from tfate.experiments.ledger import Ledger
from tfate.formats import read_records
from tfate.inference.outputs import read_aspects
from tfate.lattice.builtin import SpanParser
from tfate.models.storage import rebuild
from tfate.prototypes.causal import CausalModel
from tfate.prototypes.language_models import LanguageModels
from tfate.storage.stage_file import load_stage

STORED = Path(__file__).parent / "stored" / "format1"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(STORED / "model.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def pipeline(model):
    return rebuild(model)


def test_an_export_answers_as_it_did_both_loaded_and_rebuilt(model, pipeline):
    records = list(read_records(STORED / "extracted.jsonl"))
    texts = [record.text for record in records]
    expected = [aspect for record in records for aspect in record.aspects]
    rebuilt = read_aspects(texts, pipeline.extract(tf.constant(texts)))
    for answers in (Extractor.load(model).extract(texts), rebuilt):
        found = [aspect for aspects in answers for aspect in aspects]
        assert spans(found) == spans(expected) != []
        confidences = [[each.confidence for each in side] for side in (found, expected)]
        np.testing.assert_allclose(*confidences, atol=1e-3)


def test_the_config_and_stage_files_are_those_inside_the_export(pipeline):
    assert load_settings(Config, STORED / "config.yaml") == pipeline.config
    stages = [
        (SpanParser.load(STORED / "parser.safetensors"), pipeline.parser),
        (
            load_stage(LanguageModels.restore, "lm", STORED / "lm.safetensors"),
            pipeline.prototypes.generator,
        ),
    ]
    for stored, exported in stages:
        assert stored.describe() == exported.describe()
        for name, weight in exported.weights.items():
            np.testing.assert_array_equal(stored.weights[name], weight)


def test_a_tuned_gpt2():
    generator = CausalModel.load(str(STORED / "causal.safetensors"))
    words = tf.constant([["We", "loved", "the"]])
    ids, scores = (each.numpy()[0, 1:, 0, 0] for each in generator(words, words != ""))
    assert [generator.vocabulary[each] for each in ids] == ["loved", "the"]
    np.testing.assert_allclose(scores, [0.8789, 0.3375], atol=1e-3)


def test_a_ledger_of_runs():
    result = Ledger(STORED / "runs.jsonl").get(load_settings(Config, STORED / "run.yaml"))
    assert result["validation"]["f1"] == pytest.approx(0.7786, abs=1e-4)
