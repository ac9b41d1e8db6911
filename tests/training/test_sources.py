"""Joining sources of labels, and noticing that what a run reads has changed."""

import filelock
import pytest

import tfate
from tests.conftest import RECORDS
from tfate.config import Config, find_config, load_settings
from tfate.datasets import read_named
from tfate.datasets.conventions import gap_of
from tfate.formats import write_records
from tfate.records import Aspect, Record
from tfate.training.plan import make_plan
from tfate.training.sources import joined


def plan_of(*overrides, config="bilstm"):
    return make_plan(load_settings(Config, find_config(config), overrides))


def test_joined_texts_keep_every_label_on_its_words():
    def labels(records):
        for record in records:
            opinions = [each for aspect in record.aspects for each in aspect.opinions]
            for each in (*record.aspects, *opinions, *record.implicit):
                yield record.text[each.start : each.end], each.sentiment

    sample = read_named("sample", "train")
    longer = list(joined(sample, 3))
    assert len(sample) / 3 < len(longer) < len(sample) / 1.5
    assert sorted(labels(longer)) == sorted(labels(sample))
    assert list(joined(sample, 1)) == sample


def test_a_source_teaches_only_what_it_is_trusted_on(labelled):
    source = "{name: sample_reviews, labels: [terms, opinions]}"
    added = plan_of(f"data={{train: {labelled}, sources: [{source}]}}").records["train"][-100:]
    aspects = [aspect for record in added for aspect in record.aspects]
    assert (
        {aspect.sentiment for aspect in aspects} == {record.implicit for record in added} == {None}
    )
    assert any(aspect.opinions for aspect in aspects)


def test_a_source_of_another_convention_is_masked_and_validates_nothing(labelled):
    source = f"{{file: {labelled}, convention: judged}}"
    plan = plan_of(f"data={{convention: mentions, sources: [{source}]}}")
    gaps = list(map(gap_of, plan.records["train"]))
    assert gaps == [None] * 572 + ["unjudged_missing"] * len(RECORDS)
    assert plan.records["validation"] == plan_of().records["validation"]


def test_a_run_does_not_resume_once_its_parses_have_changed(tiny, tmp_path):
    path, keys = tmp_path / "parses.txt", []
    for tree in ("(JJ Shady) (NP (NN terrace))", "(NP (JJ Shady) (NN terrace))") * 2:
        path.write_text(f"(S {tree} (. .))")
        keys.append(plan_of(*tiny, f"lattice={{source: file, files: [{path}]}}").key())
    assert keys[0] == keys[2] != keys[1]


def test_nor_once_its_vectors_have(tiny, tmp_path):
    from tfate.models.storage import content_key
    from tfate.training.assembly import assemble

    path, keys = tmp_path / "vectors.txt", []
    for value in (0.5, 0.25, 0.5):
        path.write_text(f"tea 1.0 {value}\n")
        keys.append(
            content_key(assemble(plan_of(*tiny, f"vectors=[{{source: file, name: {path}}}]")))
        )
    assert keys[0] == keys[2] != keys[1]


@pytest.mark.slow
def test_nor_once_its_teachers_text_has(trained, tiny, tmp_path):
    path, keys = tmp_path / "reviews.txt", []
    for text in ("Fine tea.", "Fine pizza.", "Fine tea."):
        path.write_text(text)
        keys.append(plan_of(*tiny, f"teacher={{model: {trained}, text: [{path}]}}").key())
    assert keys[0] == keys[2] != keys[1]


def test_two_trainings_cannot_share_a_folder(tmp_path):
    write_records(RECORDS, tmp_path / "labelled.jsonl")
    lock = filelock.FileLock(tmp_path / ".training.lock")
    with lock, pytest.raises(tfate.ConfigError, match=r"Another training is writing .* out="):
        tfate.fit("bilstm", train=tmp_path / "labelled.jsonl", out=tmp_path)


def test_whole_reviews_are_joined_in_every_split_and_held_out_whole():
    def sentence(review, number):
        text = f"Dish {number} of {review} had soup."
        aspect = Aspect("soup", len(text) - 5, len(text) - 1)
        return Record(text, (aspect,), extra={"review_id": review})

    train = [sentence(f"r{review}", number) for review in range(20) for number in range(3)]
    test = [sentence("t", 0), sentence("t", 1), sentence("", 2), sentence("", 3), sentence("u", 4)]
    config = Config(data={"train": "train", "test": "test", "holdout": 7, "whole_reviews": True})
    records = make_plan(config, {"train": train, "test": test}).records
    assert [len(each.aspects) for each in records["train"]] == [3] * 18
    assert [len(each.aspects) for each in records["validation"]] == [3] * 2
    assert [len(each.aspects) for each in records["test"]] == [2, 1, 1, 1]
    assert records["test"][0].text == "Dish 0 of t had soup.\n\nDish 1 of t had soup."
    assert [(a.start, a.end) for a in records["test"][0].aspects] == [(16, 20), (39, 43)]
