"""One training run of a tagger, from a plan to an exported version."""

import itertools
import logging
import math
import statistics
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from exporters.session import Session
from tfate.inference.extractor import Extractor
from tfate.inference.outputs import with_findings
from tfate.models.calibration import fit_scaling
from tfate.models.pipeline import Pipeline, tagger_for
from tfate.models.storage import content_key, export
from tfate.records import Record
from tfate.scoring import Scores, paired, score
from tfate.scoring.calibration import outcomes
from tfate.storage.weights import weight_name
from tfate.text.tensors import WITH_CONSTITUENTS, constituent_inputs, text_inputs
from tfate.training.assembly import assemble
from tfate.training.devices import (
    building,
    choose_strategy,
    device_name,
    on_device,
    restoring_settings,
)
from tfate.training.examples import Examples
from tfate.training.fit import Metric, fit
from tfate.training.objective import task_losses
from tfate.training.plan import Parses, Plan
from tfate.training.progress import CHECKPOINT, Row, run_folder
from tfate.training.provenance import provenance

logger = logging.getLogger(__name__)

OWN_CONSTITUENTS = "_with_constituents"
"""Ends the name of a score that was taken with the training source's constituents."""


@dataclass(frozen=True)
class Outcome:
    """A run's exported `version`, if any, its scores by split, and its other `measures` as JSON."""

    version: Path | None
    scores: dict[str, Scores]
    measures: dict[str, Any]


def train(plan: Plan, out: Path, validation_only: bool = False, keep: bool = False) -> Outcome:
    """Train, export a new version under `out`, and score that export on raw text.

    A run that was killed resumes if it is started again with the same settings, data and frozen
    stages. With `validation_only`, the test split is left alone, and nothing is exported unless
    `keep` asks for it. A model that is not exported is scored from its cached features.
    """
    with restoring_settings(), on_device(plan.config.training):
        return _train(plan, out, validation_only, keep)


def _train(plan: Plan, out: Path, validation_only: bool, keep: bool) -> Outcome:
    pipeline = assemble(plan)
    folder = run_folder(out / "logs", plan.key(), content_key(pipeline))
    if validation_only:
        plan = replace(plan, records={k: v for k, v in plan.records.items() if k != "test"})
    examples = prepare(pipeline, plan)
    folder.mkdir(parents=True, exist_ok=True)
    history = fit_pipeline(pipeline, examples, folder)
    if plan.config.training.calibrate and "validation" in examples:
        pipeline = calibrated(pipeline, examples["validation"])
    scores: dict[str, Scores] = {}
    measures = {
        "parameters": sum(math.prod(each.shape) for each in pipeline.model.trainable_weights),
        "epochs": len(history),
        "epoch_seconds": round(statistics.median(row["seconds"] for row in history), 2),
        "data": {
            "checksums": plan.checksums,
            "unreachable_spans": {split: each.faults for split, each in examples.items()},
        },
        "validation_only": validation_only,
        "device": device_name(plan.config.training),
        **(pipeline.prototypes.generator.measures() if pipeline.prototypes else {}),
        **provenance(plan),
    }

    def measure(session: Session) -> dict[str, Any]:
        scores.update(_score_export(session, pipeline, plan))
        return {**measures, "scores": {name: each.to_dict() for name, each in scores.items()}}

    version = None
    if (validation_only and not keep) or not plan.config.exportable:
        for split in sorted(examples.keys() - {"train"}):
            scores[split] = _score(plan, split, examples[split].predict(pipeline))
    else:
        logger.info("Exporting")
        version = export(pipeline, out, measure)
    (folder / CHECKPOINT).unlink()
    # The logs of a version that was deleted may still hold its number.
    folder.rename(_unused(folder.with_name(version.name if version else "unexported")))
    return Outcome(version, scores, measures)


def prepare(pipeline: Pipeline, plan: Plan) -> dict[str, Examples]:
    """Return each split's examples, having reported the gold spans that are out of reach."""
    return {split: Examples(pipeline, plan, split) for split in plan.records}


def fit_pipeline(pipeline: Pipeline, examples: dict[str, Examples], folder: Path) -> list[Row]:
    """Train `pipeline.model`, and return a row for each epoch."""
    config = pipeline.config
    strategy = choose_strategy(config.training)
    # The pipeline's own model stays in float32 and on one device, as it is served.
    with building(config.training, strategy):
        model = tagger_for(config, pipeline.reader, pipeline.labels)
    for given, weight in zip(pipeline.model.weights, model.weights, strict=True):
        if weight_name(weight) in pipeline.trained:
            weight.assign(given)
    learning = replace(pipeline, model=model)

    def validate() -> float:
        scores = score(examples["validation"].records, examples["validation"].predict(learning))
        merits = [task.merit(scores) for task in pipeline.tasks]
        return [merit for merit in merits if merit is not None][-1]

    metric = Metric("f1", validate) if "validation" in examples else None
    batches = examples["train"].batches()
    losses = partial(task_losses, model, pipeline.tasks, config.training.r_drop)
    history = fit(model, losses, batches, metric, config.training, strategy, folder)
    pipeline.model.set_weights(model.get_weights())
    return history


def calibrated(pipeline: Pipeline, validation: Examples) -> Pipeline:
    """Return the pipeline with each of its confidences scaled to fit the validation data."""
    found = outcomes(paired(validation.records, validation.predict(pipeline, digits=9)))
    return replace(pipeline, calibration={f"{k}s": fit_scaling(own) for k, own in found.items()})


def _score(plan: Plan, split: str, found: list[Record], **more: Any) -> Scores:
    train, name = plan.records["train"], plan.names.get(split)
    return score(plan.records[split], found, train=train, data=name, **more)


def _score_export(session: Session, pipeline: Pipeline, plan: Plan) -> dict[str, Scores]:
    scores, extractor = {}, Extractor(session)
    for split, gold in plan.records.items():
        if split == "train":
            continue
        texts, parses = [record.text for record in gold], None
        if pipeline.parser:
            parses = pipeline.parser.parse(texts, pipeline.config.text)
        found, rated = list(extractor.annotate(gold)), extractor.classify(gold)
        scores[split] = _score(
            plan, split, found, constituents=_kept(parses, pipeline), rated=rated
        )
        if given := plan.parses.get(split):
            outputs = session.run(text_inputs(texts) | constituent_inputs(given), WITH_CONSTITUENTS)
            scores[split + OWN_CONSTITUENTS] = _score(
                plan, split, with_findings(gold, outputs), constituents=_kept(given, pipeline)
            )
    return scores


def _kept(parses: Parses | None, pipeline: Pipeline) -> Parses | None:
    return parses and [
        [each for each in parse if each.label in pipeline.labels] for parse in parses
    ]


def _unused(path: Path) -> Path:
    later = (path.with_name(f"{path.name}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], later) if not each.exists())
