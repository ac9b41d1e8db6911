"""Running experiment grids on an accelerator that has JAX and no TensorFlow.

    python -m benchmarks.offload.pack BUNDLE "GRID [--row ...] [--data ...] [--seed ...]" ...
    KERAS_BACKEND=jax python -m benchmarks.offload.train BUNDLE TAGS      # on the accelerator
    python -m benchmarks.offload.collect BUNDLE TAGS

`pack` runs the frozen stages in TensorFlow. `train` fits the same Keras models with the same
batches, loss and optimizer, and writes each word's tag. `collect` scores those on character spans.
"""

from pathlib import Path

RESULTS = Path(__file__).parents[1] / "results" / "gpu"
