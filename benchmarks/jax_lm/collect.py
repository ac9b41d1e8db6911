"""Measure both directions in TensorFlow, as `tfate train-lm` does, and write the file it would."""

import sys
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.jax_lm import read_settings
from tfate.layers.word_model import WordModel
from tfate.prototypes.language_models import DIRECTIONS, LanguageModels
from tfate.storage.stage_file import save_stage
from tfate.storage.weights import assign
from tfate.training.batches import map_rows
from tfate.training.corpus import Corpus
from tfate.training.language_models import exact_losses
from tfate.training.perplexity import perplexity_on


def main(config: str, folder: str, out: str) -> None:
    settings, material = read_settings(config, []), np.load(Path(folder, "material.npz"))
    vocabulary, lengths = material["vocabulary"].tolist(), material["lengths"]
    corpus = Corpus(material["ids"], np.cumsum(lengths) - lengths, lengths, np.zeros(0))
    held = map_rows(corpus.read, corpus.by_length(material["validation"]))
    models, perplexity = {}, {}
    for direction in DIRECTIONS:
        model = models[direction] = WordModel(len(vocabulary), settings)
        assign(model, np.load(Path(folder, f"{direction}.npz")))
        metric = perplexity_on(held, partial(exact_losses, model, direction))
        perplexity[direction] = round(metric.measure(), 2)
    save_stage(LanguageModels(settings, vocabulary, models, perplexity), "lm", Path(out))
    print(f"Validation perplexity: {perplexity}")


if __name__ == "__main__":
    main(*sys.argv[1:])
