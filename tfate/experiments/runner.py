"""Running one trial in a process of its own, which gives all its memory back when it ends."""

import logging
import multiprocessing
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tfate.config import Config
from tfate.experiments.ledger import Result
from tfate.files import digest
from tfate.runtime import load_tensorflow
from tfate.training.plan import make_plan


def run_trial(config: Config, with_test: bool, scratch: Path) -> Result:
    """Train a config and return its measures. An interrupted trial resumes from `scratch`.

    Without `with_test` the test split is never read by the model, and nothing is exported.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_run, config, with_test, scratch).result()


def _run(config: Config, with_test: bool, scratch: Path) -> Result:
    began = time.monotonic()
    logger = logging.getLogger("tfate")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    plan = make_plan(config)
    load_tensorflow()
    from tfate.training.run import train

    out = scratch / digest(config.model_dump())
    outcome = train(plan, out, validation_only=not with_test)
    shutil.rmtree(out)
    return {
        **{name: scores.to_dict() for name, scores in outcome.scores.items()},
        **outcome.measures,
        "seconds": round(time.monotonic() - began, 1),
    }
