# The settings of `tfate train-lm` for a pair that is deeper than table 2's and trains twice as long.
width: 160
layers: 3
vectors: sentence-transformers/all-MiniLM-L6-v2
training:
  {epochs: 16, batch_size: 128, learning_rate: 4.0e-3, weight_decay: 0.2, select: last, patience: null}
