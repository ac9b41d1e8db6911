# RoBERTa-base under a CRF, which gained most in experiments/encoder_options.
encoder:
  name: FacebookAI/roberta-base
model:
  tagger: linear
  head: crf
  input_dropout: 0.1
training:
  epochs: 4
  batch_size: 16
  learning_rate: 4e-5
  warmup: 0.1
  weight_decay: 0.01
  clip_norm: 1.0
  select: last
