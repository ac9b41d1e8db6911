"""Pretrained encoders, CL-BERT and post-training."""

import re
import shutil
from pathlib import Path

import keras
import keras_hub
import numpy as np
import pytest
import tensorflow as tf
import torch
import transformers

from tests.conftest import RECORDS, spans, train_arguments
from tests.tiny_models import WORD_PIECES
from tfate import ConfigError, DataError, Extractor
from tfate.cli import main
from tfate.config import Config, TrainingSettings, find_config, load_settings
from tfate.config.schema import MINILM
from tfate.encoders.checkpoints import load_pretrained
from tfate.encoders.masked_lm import MaskedLM
from tfate.inference.local.session import open_saved_model
from tfate.inference.outputs import read_aspects
from tfate.layers.lattice_attention import LatticeAttention
from tfate.models.storage import rebuild
from tfate.prototypes.masked import MaskedModel
from tfate.training.assembly import assemble
from tfate.training.objective import task_losses
from tfate.training.optimizer import build_optimizer
from tfate.training.plan import make_plan
from tfate.training.post_training import hide
from tfate.training.run import fit_pipeline, prepare

pytestmark = pytest.mark.heavy

SENTENCES = [["the", "pizzas", "came", "fresh"], ["tea"], ("my zq hinge is stiff and " * 8).split()]
LATTICE = np.int32([[[0, 2, 0], [2, 4, 1]], [[0, 0, 0]] * 2, [[1, 3, 0], [0, 0, 0]]])
TOLERANCE = 5e-5


def pieces_of(architecture, sentences=SENTENCES):
    words = tf.ragged.constant(sentences).to_tensor("")
    return architecture.packer.split(words, words != "", words != "")


def assert_equal_to_reference(pretrained, reference, tokenizer):
    inputs = pretrained.architecture.packer.sentences(pieces_of(pretrained.architecture))
    model = MaskedLM(pretrained)
    states = model.encoder(inputs).numpy()
    for row, words in enumerate(SENTENCES):
        encoded = tokenizer(" " + " ".join(words), return_tensors="pt")
        firsts = [encoded.word_to_tokens(number).start for number in range(len(words))]
        with torch.no_grad():
            expected = reference(encoded["input_ids"], output_hidden_states=True)
        found = states[row, : len(words)]
        np.testing.assert_allclose(found, expected.hidden_states[-1][0, firsts], atol=TOLERANCE)
    if pretrained.has_head:
        logits = model({**inputs, "words": inputs["words"][-1]})
        np.testing.assert_allclose(logits, expected.logits[0, firsts], atol=TOLERANCE)


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta"])
def test_states_and_logits_equal_the_reference(family, checkpoint):
    folder, reference, tokenizer = checkpoint(family)
    pretrained = load_pretrained(str(folder))
    assert pretrained.has_head
    assert_equal_to_reference(pretrained, reference, tokenizer)


def test_minilm_equals_the_reference():
    kinds = transformers.AutoModel, transformers.AutoTokenizer
    assert_equal_to_reference(load_pretrained(MINILM), *(k.from_pretrained(MINILM) for k in kinds))


def test_a_kerashub_preset_equals_its_backbone(tmp_path):
    backbone = keras_hub.models.BertBackbone(len(WORD_PIECES), 2, 2, 16, 24)
    random = np.random.default_rng(0)
    backbone.set_weights([random.normal(0, 0.3, weight.shape) for weight in backbone.weights])
    backbone.save_to_preset(str(tmp_path))
    keras_hub.models.BertTokenizer(WORD_PIECES, lowercase=True).save_to_preset(str(tmp_path))
    pretrained = load_pretrained(str(tmp_path))
    inputs = pretrained.architecture.packer.sentences(pieces_of(pretrained.architecture, [["TEA"]]))
    ids = inputs["pieces"].numpy()[None, :, 0]
    assert ids[0, 1] == WORD_PIECES.index("tea")
    expected = backbone({"token_ids": ids, "segment_ids": 0 * ids, "padding_mask": 0 * ids + 1})
    found = MaskedLM(pretrained).encoder(inputs)  # KerasHub approximates GELU.
    np.testing.assert_allclose(found, expected["sequence_output"][:, 1:2], atol=1e-3)


def test_the_documented_conversion_of_pytorch_weights(checkpoint, tmp_path, monkeypatch):
    folder, reference, tokenizer = checkpoint("bert")
    published = tmp_path / "activebus" / "BERT-PT_rest"
    reference.save_pretrained(published, safe_serialization=False)
    shutil.copy(folder / "vocab.txt", published)
    with pytest.raises(DataError, match="convert them"):
        load_pretrained(str(published))
    page = (Path(__file__).parents[2] / "docs" / "encoders.md").read_text()
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.+?)```", page, re.S)[1])
    assert_equal_to_reference(load_pretrained("BERT-PT_rest"), reference, tokenizer)


def test_a_model_of_another_kind_is_refused(checkpoint):
    with pytest.raises(DataError, match=r"of the kind gpt2\. Name one of: bert, "):
        load_pretrained(str(checkpoint("gpt2")[0]))


@pytest.fixture(scope="module")
def small(checkpoint, labelled):
    """Overrides under which an encoder's config learns `RECORDS` by heart."""
    return [
        f"encoder={{name: {checkpoint('bert')[0]}, dropout: 0.0, train_pieces: true}}",
        *(f"data.{split}={labelled}" for split in ("train", "validation", "test")),
        "training={epochs: 60, batch_size: 4, learning_rate: 0.004, select: last}",
        "model.input_dropout=0.0",
    ]


def pipeline_of(config, *overrides):
    plan = make_plan(load_settings(Config, find_config(config), overrides))
    return assemble(plan), plan


def lattice_inputs(pipeline, lattice=LATTICE):
    packer, pieces = pipeline.reader.packer, pieces_of(pipeline.reader)
    return packer.sentences(pieces) | packer.phrases(pieces, tf.constant(lattice), 1024)


def test_cl_bert_starts_as_the_plain_encoder_and_comes_to_use_its_constituents(small):
    keras.utils.set_random_seed(0)
    pipeline = pipeline_of("cl_bert", *small, "lattice.layers=[2, 3]")[0]
    plain = pipeline_of("bert", *small)[0]
    encoder, inputs = pipeline.model.get_layer("encoder"), lattice_inputs(pipeline)
    moved = lattice_inputs(
        pipeline, LATTICE + np.int32([[[1, 0, 0], [0] * 3], *[[[0] * 3] * 2] * 2])
    )
    np.testing.assert_allclose(encoder(inputs), plain.model.get_layer("encoder")(inputs), atol=1e-5)
    np.testing.assert_allclose(encoder(inputs), encoder(moved), atol=1e-5)

    model, settings = pipeline.model, TrainingSettings()
    optimizer, mask = build_optimizer(model, settings, 0.02), inputs["words"] >= 0
    for _ in range(3):
        with tf.GradientTape() as tape:
            targets = {"tags": inputs["words"] % 2}
            loss = task_losses(model, pipeline.tasks, 1.0, inputs | {"mask": mask}, targets)
        gradients = list(map(tf.convert_to_tensor, tape.gradient(loss, model.trainable_weights)))
        optimizer.apply(gradients, model.trainable_weights)
    paths = [weight.path for weight in model.trainable_weights]
    assert sum("lattice" in path for path in paths) == 10
    assert [p for p, g in zip(paths, gradients, strict=True) if not np.any(g)] == []
    change = np.abs(encoder(inputs) - encoder(moved)).max(axis=(1, 2))
    assert change[0] > 1e-3 and change[1:].max() < 1e-5


def test_packed_cl_bert_equals_one_sequence_at_a_time(small, checkpoint):
    pipeline = pipeline_of("cl_bert", *small, "lattice={start: random, layers: [2, -1]}")[0]
    encoder, (_, reference, tokenizer) = pipeline.model.get_layer("encoder"), checkpoint("bert")
    packed, bert = encoder(lattice_inputs(pipeline)).numpy(), reference.bert

    def embed(ids, start, end):
        positions = torch.tensor([[0, *range(start + 1, end + 2)]])
        sequence = [tokenizer.cls_token_id, *ids[start:end], tokenizer.sep_token_id]
        return bert.embeddings(torch.tensor([sequence]), position_ids=positions)

    for row, words in enumerate(SENTENCES):
        pieces = [tokenizer.encode(word, add_special_tokens=False) for word in words]
        ids, edges = [i for each in pieces for i in each], np.cumsum([0, *map(len, pieces)])
        ranges = [(0, len(ids)), *(edges[[a, b]] for a, b, _ in LATTICE[row] if a < b)]
        with torch.no_grad():
            states = [embed(ids, start, end) for start, end in ranges]
            for number, layer in enumerate(bert.encoder.layer, 1):
                if number > 1:
                    weights = encoder.lattice[number - 2].get_weights()
                    query, key, value, kernel, bias = map(torch.tensor, weights)
                    firsts = torch.cat([each[:, 0] for each in states])
                    shares = ((firsts[1:] @ key) @ (firsts[0] @ query) / 4).softmax(0)
                    joined = torch.cat([firsts[0], shares @ (firsts[1:] @ value)])
                    states[0][0, 0] = joined @ kernel + bias
                states = [layer(each)[0] for each in states]
        expected = states[0][0, edges[:-1] + 1]
        np.testing.assert_allclose(packed[row, : len(words)], expected, atol=TOLERANCE)


def test_cl_bert_learns_under_the_settings_for_gpus(small, tmp_path):
    settings = "training={epochs: 6, precision: mixed_float16, strategy: mirrored}"
    pipeline, plan = pipeline_of("cl_bert", *small, settings)
    history = fit_pipeline(pipeline, prepare(pipeline, plan), tmp_path)
    assert history[-1]["loss"] < 0.7 * history[0]["loss"]


def test_the_layers_survive_a_keras_round_trip(small, tmp_path):
    pipeline = pipeline_of("cl_bert", *small, "lattice.start=random")[0]
    inputs = lattice_inputs(pipeline)
    inputs["mask"] = inputs["words"] >= 0
    pipeline.model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    np.testing.assert_array_equal(loaded(inputs)["scores"], pipeline.model(inputs)["scores"])
    assert not LatticeAttention.from_config(LatticeAttention(False).get_config()).identity


def test_lower_layers_learn_more_slowly_and_biases_do_not_decay(small):
    model = pipeline_of("bert", *small)[0].model
    before, weights = model.get_weights(), model.trainable_weights
    settings = TrainingSettings(layer_decay=0.5, clip_norm=None, weight_decay=0.5)
    build_optimizer(model, settings, 0.1).apply([tf.ones_like(w) for w in weights], weights)
    steps = {
        weight.path: (old * (0.95 if old.ndim > 1 else 1) - weight.numpy()).round(4)
        for weight, old in zip(model.weights, before, strict=True)
    }
    paths = ["tag_scores/kernel", *(f"encoder/block_{n}/merge/bias" for n in (3, 2, 1))]
    found = [np.unique(steps[path]).item() for path in [*paths, "encoder/positions"]]
    assert found == pytest.approx([0.1, 0.1, 0.05, 0.025, 0.0125])


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["lattice.layers=[4]"], "the encoder's layers are 1 to 3"),
        (["text.window=512"], "reads 510 pieces"),
        (["vectors=[{source: shape}]"], "either `vectors` or an `encoder`"),
        (["prototypes.top_k=3"], "they need `vectors`"),
        (["encoder=null"], "runs inside an `encoder`"),
    ],
)
def test_settings_that_do_not_fit_are_explained(small, overrides, message):
    with pytest.raises(ConfigError, match=message):
        pipeline_of("cl_bert", *small, *overrides)


def test_constituents_over_the_budget_are_reported(small, caplog):
    pipeline, plan = pipeline_of("cl_bert", *small, "lattice.budget=8")
    prepare(pipeline, plan)["train"].batches()
    assert "exceed lattice.budget" in caplog.text


@pytest.fixture(scope="module")
def post_trained(checkpoint, tmp_path_factory):
    folder = tmp_path_factory.mktemp("post")
    dishes = ["pizza", "ramen", "tea", "fish"]
    reviews = [f"{who} loved the {dish}." for who in ("We", "I", "My cousin") for dish in dishes]
    (folder / "reviews.txt").write_text("\n".join(reviews * 16))
    arguments = [f"{folder}/reviews.txt", f"--encoder={checkpoint('roberta')[0]}"]
    settings = "--set=training={epochs: 40, batch_size: 16, learning_rate: 0.02}"
    assert main(["train-encoder", *arguments, settings, f"--out={folder}/encoder"]) == 0
    assert sorted(path.name for path in folder.iterdir()) == ["encoder", "reviews.txt"]
    return folder / "encoder"


def test_a_post_trained_encoder_proposes_the_words_of_its_reviews(post_trained):
    generator, words = MaskedModel.load(str(post_trained)), tf.constant([["We", "x", "the", "tea"]])
    ids, _ = generator(words, words != "")
    assert generator.vocabulary[int(ids[0, 1, 0, 0])] == "loved"


def test_pieces_are_hidden_as_in_bert(checkpoint):
    architecture, ids = (
        load_pretrained(str(checkpoint("bert")[0])).architecture,
        tf.fill((400, 50), 9),
    )
    inputs, targets = hide(architecture, ids, ids > 0, 0.15, tf.constant([1, 2]))
    shown = inputs["pieces"].numpy()[inputs["words"], 0]
    shares = [
        len(shown) / 20_000,
        np.mean(shown == WORD_PIECES.index("[MASK]")),
        np.mean(shown == 9),
    ]
    np.testing.assert_allclose(shares, [0.15, 0.8, 0.1], atol=0.02)
    assert set(targets.numpy()) == {9}


@pytest.mark.parametrize(("config", "head"), [("cl_bert", "softmax"), ("minilm", "crf")])
def test_the_export_takes_raw_text_and_rebuilds(config, head, small, post_trained, tmp_path):
    name = [f"encoder.name={post_trained}"] if config == "minilm" else []
    assert main(train_arguments(config, tmp_path, [*small, *name, f"model.head={head}"])) == 0
    texts = [*(record.text for record in RECORDS), "", "\u0301", "qz" * 5000 + " 寿司🔥" * 300]
    served = Extractor(open_saved_model(tmp_path / "1")).extract(texts)
    for found in (served, Extractor.load(tmp_path).extract(texts)):
        assert list(map(spans, found[: len(RECORDS)])) == [spans(each.aspects) for each in RECORDS]
    rebuilt = read_aspects(texts, rebuild(tmp_path).extract(tf.constant(texts)))
    assert list(map(spans, rebuilt)) == list(map(spans, served))
