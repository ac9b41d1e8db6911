"""The generators of oracle words, their cache, and their place in an export."""

import json

import numpy as np
import pytest
import tensorflow as tf

from tests.conftest import RECORDS, spans, train_arguments
from tfate import DataError, Extractor
from tfate.cli import main
from tfate.config import (
    Config,
    LanguageModelSettings,
    PrototypeSettings,
    find_config,
    load_settings,
)
from tfate.formats import read_records
from tfate.models.storage import rebuild
from tfate.prototypes.causal import CausalModel
from tfate.prototypes.generator import OWN_WORD
from tfate.prototypes.language_models import LanguageModels
from tfate.prototypes.masked import MaskedModel
from tfate.prototypes.released import ReleasedOracles
from tfate.prototypes.stage import Prototypes
from tfate.prototypes.synonyms import Synonyms
from tfate.records import Record
from tfate.storage.stage_file import load_stage
from tfate.storage.versions import read_metadata
from tfate.text.reviews import Reviews
from tfate.text.vectors import Table, WordVectors
from tfate.text.windows import split_windows
from tfate.text.words import split_words
from tfate.training import language_models
from tfate.training.assembly import assemble
from tfate.training.plan import make_plan
from tfate.training.run import prepare

DISHES = ["pizza", "ramen", "tea", "fish"]
REVIEWS = [f"{who} loved the {dish} today." for who in ("We", "I", "You") for dish in DISHES] * 4


def padded(*sentences):
    words = tf.ragged.constant([sentence.split() for sentence in sentences]).to_tensor("")
    return words, words != ""


def named(generator, *sentences):
    ids, scores = (each.numpy() for each in generator(*padded(*sentences)))
    return np.array([*generator.vocabulary, "OWN"])[ids], scores


@pytest.fixture(scope="module")
def lm_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lm")
    (folder / "reviews.txt").write_text(
        "\n".join([*REVIEWS, "A test sentence.", "a TEST sentence"])
    )
    (folder / "test.txt").write_text("A test sentence!")
    settings = [
        "width=16",
        "layers=1",
        "heads=2",
        "training={epochs: 12, batch_size: 8, learning_rate: 0.02}",
    ]
    arguments = [
        f"{folder}/reviews.txt",
        "--exclude",
        f"{folder}/test.txt",
        "--out",
        f"{folder}/lm",
    ]
    assert main(["train-lm", *arguments, *(f"--set={each}" for each in settings)]) == 0
    return folder / "lm"


@pytest.fixture(scope="module")
def models(lm_file):
    return load_stage(LanguageModels.restore, "lm", lm_file)


def test_language_models_learn_both_directions_and_skip_test_sentences(models):
    words, scores = named(models, "We loved the pizza today .")
    forward, backward = words[0, :, 0], words[0, :, 1]
    assert set(forward[3, :4]) == set(backward[3, :4]) == set(DISHES)
    assert (forward[2, 0], backward[1, 0]) == ("the", "loved")
    assert (np.diff(scores, axis=-1) <= 0).all() and not {"<s>", "<unk>"} & set(words.flat)
    assert max(models.perplexity.values()) < 3
    assert "sentence" not in models.vocabulary


def test_a_word_never_reaches_its_own_prototype(models):
    sentence = ["we", "loved", "the", "pizza", "today", "."]
    before = models(*padded(" ".join(sentence)))
    for place in range(len(sentence)):
        changed = [*sentence[:place], "fish", *sentence[place + 1 :]]
        after = models(*padded(" ".join(changed)))
        np.testing.assert_array_equal(after[0][0, place], before[0][0, place])
        np.testing.assert_array_equal(after[1][0, place], before[1][0, place])
        assert (after[1] != before[1]).numpy().any()


def test_the_two_ends_stand_for_themselves_whatever_the_padding(models):
    ids, scores = (x.numpy() for x in models(*padded("we loved tea", "i loved the fish today .")))
    assert np.argwhere((ids[0, :3] == OWN_WORD).all(-1)).tolist() == [[0, 0], [2, 1]]
    np.testing.assert_allclose(scores[:1, :3], models(*padded("we loved tea"))[1], atol=1e-5)
    vectors = WordVectors([Table("words", ["rare"], np.float32([[3, 4]]))])
    words, mask = padded("rare")
    mixed = Prototypes(PrototypeSettings(), models, vectors).mix(words, mask, *models(words, mask))
    np.testing.assert_allclose(mixed, [[[3, 4]]], rtol=1e-6)


def test_a_trained_pair_is_reused_until_text_or_settings_change(monkeypatch):
    trained = []

    def train(reviews, settings, out):
        out.parent.mkdir(parents=True, exist_ok=True)
        trained.append(out.touch())

    monkeypatch.setattr(language_models, "train_models", train)
    for text, width in [("a", 8), ("a", 8), ("b", 8), ("a", 4)]:
        language_models.cached_models(
            Reviews([], [Record(text)]), LanguageModelSettings(width=width)
        )
    assert len(trained) == 3


@pytest.mark.heavy
def test_berts_oracle_words_are_sensible():
    words, _ = named(MaskedModel.load("google-bert/bert-base-uncased"), "the pizza was xyzzy .")
    assert {"delicious", "good"} <= set(words[0, 3, 0])
    assert not [word for word in words[0].flat if word.startswith(("##", "[UNK"))]


def test_masked_copies_equal_the_reference_one_at_a_time(checkpoint):
    import torch

    from tests.tiny_models import WORD_PIECES

    (folder, reference, _), keys = checkpoint("bert"), WORD_PIECES
    generator = MaskedModel.load(str(folder))
    ids, scores = generator(*padded("tea", "the pizzas was zq"))
    for place, pieces in [(1, "the [MASK] was z ##q"), (3, "the pizza ##s was [MASK]")]:
        tokens = ["[CLS]", *pieces.split(), "[SEP]"]
        logits = reference(torch.tensor([[keys.index(each) for each in tokens]])).logits
        expected = logits[0, tokens.index("[MASK]")].softmax(-1).detach().numpy()
        expected[[key.startswith(("##", "[")) for key in keys]] = 0
        np.testing.assert_allclose(scores[1, place, 0], np.sort(expected)[::-1][:10], rtol=0.01)
        assert ids[1, place, 0, 0] == expected.argmax()


def test_causal_oracle_words_equal_the_reference_and_never_see_their_word(checkpoint):
    import torch

    folder, reference, tokenizer = checkpoint("gpt2")
    generator = CausalModel.load(str(folder))
    ids, scores = generator(*padded("tea", "We loved zq , pizza", "We loved zq , aaaa"))
    logits = reference(torch.tensor([tokenizer.encode("We loved zq,")[1:-1]])).logits[0, -1]
    expected = logits.softmax(-1).detach().numpy()[ids[1, 4, 0]]
    np.testing.assert_allclose(scores[1, 4, 0], expected, rtol=1e-3)
    np.testing.assert_allclose(scores[1], scores[2], atol=1e-6)
    assert (ids[:, 0].numpy() == OWN_WORD).all()


def test_a_model_without_a_head_is_refused():
    with pytest.raises(DataError, match="has no masked-language-model head"):
        MaskedModel.load("sentence-transformers/all-MiniLM-L6-v2")


@pytest.fixture(scope="module")
def synonyms():
    keys = ["soup", "broth", "stew", "fan"]
    vectors = WordVectors([Table("words", keys, np.float32([[1, 0], [4, 3], [3, 4], [-1, 0]]))])
    return Synonyms(keys, vectors), vectors


def test_synonyms_are_the_nearest_other_words(synonyms):
    words, scores = named(synonyms[0], "Soup")
    assert words[0, 0, 0, :2].tolist() == ["broth", "stew"]
    np.testing.assert_allclose(scores[0, 0, 0], [0.8, 0.6, *[0] * 8], atol=1e-6)


def test_replacement_draws_oracle_words_at_the_set_rate(synonyms):
    stage = Prototypes(PrototypeSettings(source="synonym", replace_rate=0.7), *synonyms)
    words, mask = padded("soup " * 4000)
    swapped = stage.replace(words, *stage.generator(words, mask), tf.constant([1, 2])).numpy()
    shares = [(swapped == word).mean() for word in (b"soup", b"broth", b"stew")]
    np.testing.assert_allclose(shares, [0.3, 0.4, 0.3], atol=0.03)


def test_others_only_gives_a_words_own_place_to_the_next_oracle_word(models, synonyms):
    words, mask = padded("we loved the Tea today .")

    def oracles(**settings):
        stage = Prototypes(PrototypeSettings(**settings), models, synonyms[1])
        return [each.numpy()[0] for each in stage.oracles(words, *models(words, mask))]

    (proposed, chances), (kept, scores) = oracles(top_k=5), oracles(top_k=4, others_only=True)
    for direction in (0, 1):
        others = proposed[3, direction] != b"tea"
        assert kept[3, direction].tolist() == proposed[3, direction][others].tolist()
        assert scores[3, direction].tolist() == chances[3, direction][others].tolist()
    assert set(kept[0, 0]) == {b"we"} and scores[0, 0].all()


@pytest.mark.parametrize(("switch", "kept"), [("forward", 1), ("backward", 0)])
def test_ablations_keep_one_direction_and_the_top_k(models, synonyms, switch, kept):
    stage = Prototypes(PrototypeSettings(top_k=3, **{switch: False}), models, synonyms[1])
    words, mask = padded("we loved the tea")
    ids, scores = models(words, mask)
    np.testing.assert_array_equal(
        stage.oracles(words, ids, scores)[1], scores[:, :, kept : kept + 1, :3]
    )


def test_oracle_words_are_cached_until_text_or_generator_change(tiny, tmp_path, monkeypatch):
    def cached(*overrides):
        overrides = [*tiny, "prototypes.source=synonym", "data.test=null", *overrides]
        plan = make_plan(load_settings(Config, find_config("softproto_bilstm"), overrides))
        prepare(assemble(plan), plan)["train"].batches()
        return {path: path.stat().st_mtime_ns for path in (tmp_path / "oracles").iterdir()}

    monkeypatch.setenv("TFATE_CACHE", str(tmp_path))
    first = cached()
    assert len(first) == 1 and cached("prototypes.top_k=2") == first
    assert len(cached("text={window: 4, overlap: 0}")) == 2
    assert len(cached("vectors.0.scale=0.2")) == 3


@pytest.mark.parametrize(
    ("source", "config"),
    [
        ("lm", "softproto_seq2seq"),
        ("masked", "softproto_cl_lstm"),
        ("causal", "softproto_decnn"),
        ("synonym", "softproto_decnn"),
    ],
)
def test_the_export_carries_its_generator(
    source, config, tiny, lm_file, checkpoint, tmp_path, capsys
):
    name = {"lm": lm_file, "masked": checkpoint("bert")[0], "causal": checkpoint("gpt2")[0]}.get(
        source, "null"
    )
    overrides = [
        *tiny,
        f"prototypes.source={source}",
        f"prototypes.name={name}",
        "training.epochs=15",
    ]
    assert main(train_arguments(config, tmp_path, overrides)) == 0
    texts = [record.text for record in RECORDS]
    *served, empty, endless = Extractor.load(tmp_path).extract(
        [*texts, "", "tea " * 200 + "x" * 500]
    )
    assert any(served) and empty == [] and all(each.term.strip() for each in endless)

    pipeline = rebuild(tmp_path)
    cached = prepare(pipeline, make_plan(pipeline.config))["test"].predict(pipeline)
    for aspects, record in zip(served, cached, strict=True):
        assert spans(aspects) == spans(record.aspects)
        confidences = [[each.confidence for each in side] for side in (aspects, record.aspects)]
        np.testing.assert_allclose(*confidences, atol=2e-4)
    assert ("perplexity" in read_metadata(tmp_path / "1")) == (source == "lm")

    capsys.readouterr()
    assert main(["explain", "--model", str(tmp_path), "--json", "We loved the tea today."]) == 0
    tea = json.loads(capsys.readouterr().out.splitlines()[3])
    assert (tea["word"], tea["start"], tea["end"]) == ("tea", 13, 16)
    directions = {"lm": ["forward", "backward"], "causal": ["forward"]}.get(source, ["both"])
    assert list(tea["oracle_words"]) == directions
    for oracles in tea["oracle_words"].values():
        assert sum(share for _, share in oracles) == pytest.approx(1, abs=1e-3)


def test_explain_prints_a_table(trained, capsys):
    assert main(["explain", "--model", str(trained), RECORDS[0].text]) == 0
    header, _, pizza, *others = capsys.readouterr().out.splitlines()
    assert header.split() == ["word", "tag", "O", "B", "I", "constituents"] and len(others) == 8
    assert pizza.split()[:2] == ["pizza", "B"] and pizza.endswith("[NP The pizza]")


@pytest.fixture
def release(tmp_path):
    folder = tmp_path / "release"
    folder.mkdir()
    (folder / "sentence.txt").write_text("good wi-fi\nnice hot tea #\n")
    (folder / "target.txt").write_text("0 1\n0 2 2 0\n")
    (folder / "mine_top10.txt").write_text(
        "fine 0.00@@@[UNK] 0.50###fan 0.75@@@# 0.25@@@##s 0.10\n"
        + "###".join(["# 0.00"] * 4)
        + "\n"
    )
    return folder


def split(text):
    words = split_words(text)
    return words, split_windows(words.sentence_starts, 128, 32)


def test_the_released_layout(release):
    assert [[a.term for a in r.aspects] for r in read_records(release)] == [["wi-fi"], ["hot tea"]]
    words, scores = named(ReleasedOracles([release], "mine", split), "good wi - fi")
    assert words[0, :, 0, 0].tolist() == ["fine", "fan", "fan", "fan"]
    np.testing.assert_allclose(scores[0, :2, 0, :3], [[1e-4, 0, 0], [0.7501, 0.2501, 0]], rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("target.txt", "0 1\n0 2\n", "target.txt, line 2: expected a tag"),
        ("mine_top10.txt", "a 0.1###b 0.1\n", "has 1 lines for 2 sentences"),
        ("mine_top10.txt", "a 0.1\nb 0.1\n", "line 1: 1 positions for the 2 tokens"),
        ("mine_top10.txt", "a 0.1###b\nb 0.1\n", "line 1: expected `word score` pairs"),
    ],
)
def test_a_broken_release_is_explained(release, name, content, message):
    (release / name).write_text(content)
    with pytest.raises(DataError, match=message):
        ReleasedOracles([release], "mine", split)


def test_a_run_on_released_words_says_that_it_cannot_be_exported(release, tiny, tmp_path, capsys):
    data = f"data={{train: {release}, test: {release}}}"
    assert (
        main(train_arguments("softproto_released", tmp_path, [*tiny, data, "prototypes.name=mine"]))
        == 0
    )
    printed = capsys.readouterr()
    assert "cannot be exported" in printed.err and "all terms         100.00" in printed.out
    assert not (tmp_path / "1").exists()
