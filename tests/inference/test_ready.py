"""The models inside the package: `semeval`, and the ready one that is used when none is named."""

import csv
import os
import re
import subprocess
import sys

import pytest
import spacy

from tests.conftest import unmark
from tfate import Extractor
from tfate.cli import main
from tfate.config import Config, find_config, load_settings, parse_settings
from tfate.datasets import read_named
from tfate.formats import read_records, write_records
from tfate.scoring import score
from tfate.storage.versions import (
    READY,
    SEMEVAL,
    find_version,
    model_folder,
    read_metadata,
    stored_bytes,
)
from tfate.training.recipe import make_recipe

REVIEW = "The battery life is great, but the keyboard feels cheap."
ANSWER = [("battery life", "positive"), ("keyboard", "negative")]
WITHOUT_NETWORK = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit(event)

sys.addaudithook(refuse)
from tfate.cli import main

sys.exit(
    main(["extract", "--input", "reviews.csv", "--output", "aspects.jsonl"])
    or main(["report", "aspects.jsonl", "--output", "report.html"])
)
"""


@pytest.mark.slow
def test_two_commands_make_a_report_with_no_network_and_no_cache(tmp_path):
    with (tmp_path / "reviews.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([("product", "review"), ("A1", REVIEW)])
    empty = dict.fromkeys(["HF_HOME", "HF_HUB_CACHE", "TFATE_CACHE"], str(tmp_path / "cache"))
    command = [sys.executable, "-c", WITHOUT_NETWORK]
    subprocess.run(command, cwd=tmp_path, env=os.environ | empty, check=True)
    (record,) = read_records(tmp_path / "aspects.jsonl")
    assert [(each.term, each.sentiment) for each in record.aspects] == ANSWER
    assert "battery life" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(("name", "most"), [("ready", 45_000_000), ("semeval", 25_000_000)])
def test_it_is_small_and_names_no_path_of_the_machine_that_made_it(name, most):
    assert stored_bytes(model_folder(name)) <= most
    for path in find_version(name).rglob("*"):
        if path.is_file():
            assert not re.search(rb"/(home|root|tmp|work|Users)/\w", path.read_bytes()), path


@pytest.mark.parametrize(("folder", "config"), [(READY, "ready_distilled"), (SEMEVAL, "ready")])
def test_it_was_made_by_the_shipped_config(folder, config):
    stored = parse_settings(Config, read_metadata(find_version(folder))["config"])
    assert stored == load_settings(Config, find_config(config))


def test_semeval_still_scores_what_it_did_when_exported():
    gold, stored = read_named("sample", "test"), read_metadata(find_version("semeval"))["scores"]
    found = list(Extractor.load("semeval").annotate(gold))
    assert score(gold, found).f1 == pytest.approx(stored["sample"]["f1"], abs=0.005)


@pytest.mark.slow
def test_spacy_uses_it():
    nlp = spacy.blank("en")
    nlp.add_pipe("tfate")
    doc = nlp(REVIEW)
    assert [(span.text, span.label_) for span in doc.spans["aspects"]] == ANSWER


@pytest.mark.parametrize("named", [[], ["--model=semeval"]])
def test_an_export_never_writes_into_the_package(named, capsys):
    assert main(["export", *named]) == 2
    assert "Give --out" in capsys.readouterr().err


def test_a_folder_called_ready_comes_first(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_version("ready").parent == READY
    (tmp_path / "ready").symlink_to(trained)
    assert find_version("ready").resolve().parent == trained.resolve()


@pytest.mark.slow
def test_fine_tuning_teaches_it_another_convention(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wanted = [unmark("The keyboard is [great]."), unmark("The soup was [cold].")]
    write_records(wanted * 8, tmp_path / "mine.jsonl")
    files = ["--train=mine.jsonl", "--validation=mine.jsonl", "--set=training.epochs=12"]
    assert main(["train", "--from=semeval", *files]) == 0
    (found,) = Extractor.load("saved_models/semeval_tuned").extract([wanted[1].text])
    assert [each.term for each in found] == ["cold"]


def test_a_folder_of_semeval_data_does_not_hide_the_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "semeval" / "1").mkdir(parents=True)
    assert model_folder("semeval") == SEMEVAL
    (tmp_path / "semeval" / "1" / "saved_model.pb").touch()
    assert model_folder("semeval").resolve() == (tmp_path / "semeval").resolve()


@pytest.mark.parametrize("name", ["ready", "/opt/env/tfate/data/ready/1", "tfate/data/ready"])
def test_a_config_that_started_from_the_first_ready_model_still_does(name):
    stored = read_metadata(find_version("semeval"))["config"] | {"start_from": name}
    assert find_version(parse_settings(Config, stored).start_from).parent == SEMEVAL
    later = load_settings(Config, find_config("ready_open"), [f"start_from={name}"])
    assert later.start_from == name


@pytest.mark.parametrize(("name", "folder"), [("ready", READY), ("semeval", SEMEVAL)])
def test_either_is_fine_tuned_by_its_name(name, folder):
    recipe = make_recipe(None, name, None, {"train": None}, None, [], False)
    assert find_version(recipe.config.start_from).parent == folder.resolve()
    assert recipe.name == f"{name}_tuned"
    assert recipe.config.teacher is None and recipe.config.training.precision == "float32"
