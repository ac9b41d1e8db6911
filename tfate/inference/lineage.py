"""The terms of use of all that a model learnt from, through its parent, teacher and parser."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tfate import datasets
from tfate.config import Config, ParserConfig, parse_settings
from tfate.errors import ModelError
from tfate.storage.files import expand
from tfate.storage.stage_file import stage_terms
from tfate.storage.versions import SEMEVAL, find_version, names_ready, read_metadata

Entry = dict[str, Any]
"""A `source`, its `terms`, and whether they are known to be `restricted` to research. `through`
says how a source that the model never read itself reached it."""

UNKNOWN = "Not recorded"
_CHECKPOINTS = {
    "sentence-transformers/all-MiniLM-L6-v2": "Apache-2.0",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "Apache-2.0",
    "google-bert/bert-base-uncased": "Apache-2.0",
    "distilbert/distilbert-base-uncased": "Apache-2.0",
    "distilbert/distilgpt2": "Apache-2.0",
    "FacebookAI/roberta-base": "MIT",
    "FacebookAI/xlm-roberta-base": "MIT",
    "en_core_web_md": "MIT",
}
# The bundled parser and the model `semeval` are older than the record. Their cards say the same.
_PARSER_SETS = ("lap14", "res14", "res16", "mams")
_PARSER_MODELS = ("en_core_web_md", "sentence-transformers/all-MiniLM-L6-v2")
_RELEASED_PARSES = {"source": "leekum2018/CLE4ATE", "terms": "None stated", "restricted": True}
_SEMEVAL_TEACHER = "FacebookAI/roberta-base"


def terms_of_use(config: Config) -> list[Entry]:
    """Return the record of a model that is trained now."""
    models = {
        "parent": [config.start_from] if config.start_from else [],
        "teacher": config.teacher.models if config.teacher else [],
    }
    inherited = {
        role: [entry for name in names for entry in stored_terms(find_version(expand(name)))]
        for role, names in models.items()
    }
    return _gathered(config, inherited)


def stored_terms(version: Path, seen: Sequence[Path] = ()) -> list[Entry]:
    """Return a version's record. For one from before the record, its config tells what it can."""
    metadata = read_metadata(version)
    if "terms_of_use" in metadata:
        return list(metadata["terms_of_use"])
    config, inherited = parse_settings(Config, metadata["config"]), {}
    if config.start_from:
        inherited["parent"] = _older_model(config.start_from, [*seen, version])
    if version.parent == SEMEVAL:
        inherited["teacher"] = list(file_terms([_SEMEVAL_TEACHER]))
    elif config.teacher:
        inherited["teacher"] = _older_model(config.teacher.model, [*seen, version])
    return _gathered(config, inherited)


def parser_terms(config: ParserConfig) -> list[Entry]:
    """Return the record of a parser that is trained now."""
    teachers = [teacher for stage in config.stages for teacher in stage.teachers]
    sets = [name for each in teachers for name in each.data]
    parsers = [each.name or each.source for each in teachers if each.source != "file"]
    files = [name for each in teachers for name in (*each.text, *each.files)]
    return _distinct([*map(_named_set, sets), *file_terms([*files, *parsers, config.vectors])])


def file_terms(
    names: Iterable[str], stated: Mapping[str, str | list[str]] | None = None
) -> Iterator[Entry]:
    """Yield the entries of files and pretrained models, with the terms `stated` in `data.terms`."""
    for name in names:
        terms = (stated or {}).get(name) or _CHECKPOINTS.get(name)
        if isinstance(terms, list):
            yield from map(_named_set, terms)
        elif terms is None and (recorded := stage_terms(expand(name))):
            yield from recorded
        else:
            yield {"source": name, "terms": terms or UNKNOWN, "restricted": False}


def _gathered(config: Config, inherited: Mapping[str, Sequence[Entry]]) -> list[Entry]:
    data, teacher = config.data, config.teacher
    sets = [None if data.train else data.name, *data.also, *(each.name for each in data.sources)]
    sets += [*data.first_stage, *(teacher.sets if teacher else ())]
    files = [data.train, *(each.file for each in data.sources), *(teacher.text if teacher else ())]
    if lattice := config.lattice:
        outside = lattice.source in ("spacy", "benepar")
        files += [*lattice.files, (lattice.name or lattice.source) if outside else None]
    if not config.start_from:  # Else these came with the parent.
        files += _frozen_sources(config)
        if lattice:
            own = file_terms([lattice.parser], data.terms) if lattice.parser else _bundled_parser()
            inherited = {**inherited, "parser": list(own)}
    return _distinct(
        [
            *map(_named_set, filter(None, sets)),
            *file_terms(filter(None, files), data.terms),
            *(entry | {"through": role} for role, own in inherited.items() for entry in own),
        ]
    )


def _frozen_sources(config: Config) -> Iterator[str | None]:
    for table in config.vectors:
        yield from (table.name, *table.text)
    if encoder := config.encoder:
        yield from (encoder.name, *(encoder.vocabulary.words if encoder.vocabulary else ()))
    if prototypes := config.prototypes:
        yield from (prototypes.pretrained or prototypes.name, *prototypes.text)
        yield prototypes.lm.vectors


def _bundled_parser() -> list[Entry]:
    return [*map(_named_set, _PARSER_SETS), *file_terms(_PARSER_MODELS), _RELEASED_PARSES]


def _older_model(name: str, seen: Sequence[Path]) -> list[Entry]:
    """Return the record of the model that an export from before the record calls `name`."""
    if names_ready(name):
        return stored_terms(find_version(SEMEVAL))
    try:
        version = find_version(expand(name))
    except ModelError:
        version = None
    # A folder of versions may have gained newer ones since, so only a version itself is trusted.
    if version == expand(name) and version not in seen:
        return stored_terms(version, seen)
    return [{"source": name, "terms": UNKNOWN, "restricted": False}]


def _named_set(name: str) -> Entry:
    facts = datasets.describe(name)
    return {"source": name, "terms": facts.terms, "restricted": not facts.open}


def _distinct(entries: Iterable[Entry]) -> list[Entry]:
    first: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        first.setdefault((entry["source"], entry["terms"]), entry)
    return list(first.values())
