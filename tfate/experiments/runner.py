"""Running one trial in a process of its own, which gives all its memory back when it ends."""

import gc
import logging
import multiprocessing
import os
import resource
import shutil
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tfate.config import Config
from tfate.experiments.ledger import Result
from tfate.runtime import load_tensorflow
from tfate.storage.files import digest
from tfate.training.plan import make_plan


def run_trial(config: Config, with_test: bool, scratch: Path, keep: Path | None) -> Result:
    """Train a config and return its measures. An interrupted trial resumes from `scratch`.

    Without `with_test` the test split is never read by the model.
    The export becomes a version under `keep`, if that is given.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _end_with_parent) as pool:
        return pool.submit(_run, config, with_test, scratch, keep).result()


def _end_with_parent() -> None:
    """Stop this process when its parent is killed, after which no one could record the result."""
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _run(config: Config, with_test: bool, scratch: Path, keep: Path | None) -> Result:
    began = time.monotonic()
    gc.set_threshold(100_000)  # As on the command line, whose setting a new process lacks.
    logger = logging.getLogger("tfate")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    plan = make_plan(config)
    load_tensorflow()
    from tfate.training.run import train

    out = keep or scratch / digest(config.model_dump())
    outcome = train(plan, out, validation_only=not with_test, keep=keep is not None)
    if not keep:
        shutil.rmtree(out)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        **{name: scores.to_dict() for name, scores in outcome.scores.items()},
        **outcome.measures,
        "seconds": round(time.monotonic() - began, 1),
        "peak_bytes": peak if sys.platform == "darwin" else 1024 * peak,
    }
