# CL-BERT (Yang et al., COLING 2020) on BERT-base, with the built-in parser.
encoder:
  name: google-bert/bert-base-uncased
lattice:
  source: builtin
  labels: [NP, VP]
  features: [attention]
  layers: [-3, -2, -1]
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
