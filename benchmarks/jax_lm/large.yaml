# The settings of `tfate train-lm` for the large pair.
width: 256
layers: 4
dropout: 0.1
vectors: sentence-transformers/all-MiniLM-L6-v2
training: {epochs: 30, batch_size: 256, weight_decay: 0.3, select: last, patience: null}
