"""Write reviews, less the four SemEval test sets, as the arrays that `train` reads."""

import sys
from pathlib import Path

import numpy as np

from benchmarks.jax_lm import read_settings
from tfate import datasets
from tfate.text.reviews import Reviews
from tfate.training.language_models import read_material


def main(config: str, reviews: str, folder: str) -> None:
    settings = read_settings(config, [])
    unseen = [each for name in datasets.SEMEVAL for each in datasets.read_named(name, "test")]
    text = Reviews([Path(reviews)], unseen=unseen)
    vocabulary, counts, known, corpus = read_material(text, settings, Path(folder))
    if known is None:
        raise SystemExit(f"{config} must name `vectors`.")
    train, validation = corpus.split(settings.holdout, reviews)
    np.savez_compressed(
        Path(folder, "material.npz"),
        vocabulary=vocabulary,
        counts=counts,
        known=known.astype(np.float16),
        ids=corpus.ids,
        lengths=corpus.lengths,
        train=train,
        validation=validation,
    )
    Path(folder, "ids").unlink()


if __name__ == "__main__":
    main(*sys.argv[1:])
