# BERT-base, fine-tuned under a linear layer.
encoder:
  name: google-bert/bert-base-uncased
model:
  tagger: linear
  head: softmax
  input_dropout: 0.1
training:
  epochs: 4
  batch_size: 16
  learning_rate: 4e-5
  warmup: 0.1
  weight_decay: 0.01
  clip_norm: 1.0
  select: last
