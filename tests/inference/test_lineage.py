"""The terms of use that follow a model's weights."""

import json

import pytest

from tfate import ConfigError, ModelError
from tfate.cli import main
from tfate.config import Config, ParserConfig, find_config, load_settings, parse_settings
from tfate.inference.lineage import UNKNOWN, parser_terms, stored_terms, terms_of_use
from tfate.storage.stage_file import save_stage
from tfate.storage.versions import METADATA_FILE, find_version, read_metadata

OWN = {"data": {"train": "mine.jsonl"}, "encoder": {}}


def restricted(entries):
    return {each["source"]: each.get("through") for each in entries if each["restricted"]}


def terms(**settings):
    return terms_of_use(parse_settings(Config, OWN | settings))


def export(folder, settings, **recorded):
    """Lay out a version, without a record unless one is given."""
    config = parse_settings(Config, OWN).model_dump() | settings
    metadata = {"format": 1, "config": config, "packages": {}, **recorded}
    for name in (METADATA_FILE, "saved_model.pb", "variables/variables.index"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(metadata))
    return folder


@pytest.mark.parametrize("name", ["ready_open", "ready_teacher", "ready_distilled"])
def test_the_open_recipe_has_open_terms_for_all_that_it_reads(name):
    stand_in = ["teacher.model=ready", "start_from=ready"] if name == "ready_distilled" else []
    entries = terms_of_use(load_settings(Config, find_config(name), stand_in))
    assert not restricted(entries) and UNKNOWN not in {each["terms"] for each in entries}
    assert {"mams", "dmaste_home", "terma"} < {each["source"] for each in entries}


def test_research_terms_come_through_parent_teacher_and_parser():
    assert not restricted(terms())
    assert restricted(terms(start_from="semeval"))["lap14"] == "parent"
    assert restricted(terms(teacher={"model": "semeval", "augment": 1}))["lap14"] == "teacher"
    ensemble = {"model": "ready", "others": ["semeval"], "augment": 1}
    assert restricted(terms(teacher=ensemble))["lap14"] == "teacher"
    assert restricted(terms(lattice={}))["lap14"] == "parser"
    assert restricted(terms(data={"first_stage": ["res15"]})) == {"res15": None}


def test_they_outlive_the_models_in_between(tmp_path):
    child = export(tmp_path / "1", {"start_from": "gone"}, terms_of_use=terms(start_from="semeval"))
    assert "res14" in restricted(terms(teacher={"model": str(child), "augment": 1}))


def test_a_trained_parser_brings_its_own_terms(tmp_path):
    class Parser:
        weights, describe = {}, dict

    teachers = [{"data": ["res15"], "text": ["mine.txt"]}]
    recorded = parser_terms(parse_settings(ParserConfig, {"stages": [{"teachers": teachers}]}))
    save_stage(Parser, "parser", tmp_path / "parser", terms_of_use=recorded)
    assert restricted(terms(lattice={"parser": str(tmp_path / "parser")})) == {"res15": "parser"}


def test_a_file_has_the_terms_that_the_config_states():
    def of_file(stated):
        return terms(data={"train": "mine.jsonl", "terms": stated})[0]

    assert of_file({})["terms"] == UNKNOWN
    assert of_file({"mine.jsonl": "Ours"})["terms"] == "Ours"
    assert restricted([of_file({"mine.jsonl": ["res16"]})]) == {"res16": None}
    with pytest.raises(ConfigError, match="Did you mean res16"):
        of_file({"mine.jsonl": ["ress16"]})


def test_an_older_export_that_was_tuned_from_the_research_model_says_so(tmp_path, capsys):
    first = export(tmp_path / "1", {"start_from": "/elsewhere/tfate/data/ready/1"})
    assert main(["info", "--model", str(export(tmp_path / "2", {"start_from": str(first)}))]) == 0
    shown = capsys.readouterr().out
    assert "research and evaluation only" in shown
    assert "Research use, no redistribution (lap14, res14, res16, through its parent)" in shown


def test_an_older_export_admits_what_cannot_be_traced(tmp_path):
    taught = {"teacher": {"model": str(tmp_path), "augment": 1}, "start_from": str(tmp_path / "1")}
    entries = stored_terms(export(tmp_path / "1", taught))
    assert [each["terms"] for each in entries if "through" in each] == [UNKNOWN] * 2


def test_a_damaged_record_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"it lacks terms_of_use\.0\.terms"):
        find_version(export(tmp_path / "1", {}, terms_of_use=[{"source": "a"}]))


def test_training_writes_the_record(trained):
    recorded = read_metadata(find_version(trained))["terms_of_use"]
    assert restricted(recorded)["lap14"] == "parser"
