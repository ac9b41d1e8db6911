"""Generators that start from something pretrained: word vectors, or a whole GPT-2."""

import re

import numpy as np
import pytest

from tests.conftest import RECORDS, spans, train_arguments
from tests.prototypes.test_prototypes import DISHES, REVIEWS, named
from tfate import Extractor
from tfate.cli import main
from tfate.config import LanguageModelSettings
from tfate.layers.word_model import ProjectedWords
from tfate.prototypes.causal import CausalModel
from tfate.prototypes.language_models import LanguageModels
from tfate.storage.stage_file import load_stage
from tfate.storage.versions import read_metadata


@pytest.fixture
def reviews(tmp_path):
    (tmp_path / "reviews.txt").write_text("\n".join([*REVIEWS, "Tea", "a " * 120]))
    return tmp_path / "reviews.txt"


def test_folding_the_projection_into_the_embedding_changes_no_answer():
    settings = LanguageModelSettings(width=8, layers=2, heads=2)
    known = np.random.default_rng(0).normal(size=(7, 5)).astype(np.float32)
    projected, ids = ProjectedWords(known, settings), np.int32([[2, 6, 3, 1]])
    plain = projected.folded(settings)
    assert not np.allclose(plain.rows(), projected.embedding.embeddings, atol=0.1)
    np.testing.assert_allclose(
        plain.logits(plain(ids)), projected.logits(projected(ids)), atol=1e-5
    )


def test_language_models_learn_from_pretrained_vectors_and_are_stored_without_them(
    reviews, tiny_hub, tmp_path
):
    settings = [
        *("width=16", "layers=1", "heads=2", f"vectors={tiny_hub}"),
        "training={epochs: 12, batch_size: 8, learning_rate: 0.02}",
    ]
    reviews.write_text("\n".join(REVIEWS))
    arguments = [str(reviews), f"--out={tmp_path}/lm", *(f"--set={each}" for each in settings)]
    assert main(["train-lm", *arguments]) == 0
    models = load_stage(LanguageModels.restore, "lm", tmp_path / "lm")
    words, _ = named(models, "We loved the pizza today .")
    assert set(words[0, 3, 0, :4]) == set(words[0, 3, 1, :4]) == set(DISHES)
    assert not [name for name in models.weights if "projection" in name]


@pytest.fixture
def tuned(checkpoint, reviews, tmp_path, capsys):
    training = "--set=training={epochs: 15, batch_size: 8, learning_rate: 0.02}"
    arguments = [str(reviews), f"--name={checkpoint('gpt2')[0]}", training]
    assert main(["train-causal", *arguments, f"--out={tmp_path}/gpt2"]) == 0
    return tmp_path / "gpt2", capsys.readouterr().out


def test_a_tuned_gpt2_expects_the_words_of_the_reviews_and_serves_in_an_export(
    tuned, checkpoint, tiny, tmp_path
):
    file, printed = tuned
    before, after = map(float, re.findall(r"\d+\.\d+", printed))
    assert after < before / 2

    def chance_of_loved(name):
        words, scores = named(CausalModel.load(str(name)), "We loved the pizza")
        return scores[0, 1, 0][words[0, 1, 0] == "loved"].sum()

    assert chance_of_loved(file) > chance_of_loved(checkpoint("gpt2")[0])

    settings = [*tiny, "text.window=32", "text.overlap=8"]
    settings.append(f"prototypes={{source: causal, name: {file}, others_only: true}}")
    assert main(train_arguments("softproto_bilstm", tmp_path / "model", settings)) == 0
    file.unlink()
    (found,) = Extractor.load(tmp_path / "model").extract([RECORDS[0].text])
    assert spans(found) == spans(RECORDS[0].aspects)
    sources = [each["source"] for each in read_metadata(tmp_path / "model" / "1")["terms_of_use"]]
    assert str(tmp_path / "reviews.txt") in sources
