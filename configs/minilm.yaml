# MiniLM, fine-tuned under a linear layer.
encoder:
  name: sentence-transformers/all-MiniLM-L6-v2
model:
  tagger: linear
  head: softmax
  input_dropout: 0.1
training:
  epochs: 5
  batch_size: 16
  learning_rate: 1.5e-4
  warmup: 0.1
  weight_decay: 0.01
  clip_norm: 1.0
  select: last
