# CL-BERT (Yang et al., COLING 2020) on MiniLM, with the built-in parser.
encoder:
  name: sentence-transformers/all-MiniLM-L6-v2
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
  epochs: 5
  batch_size: 16
  learning_rate: 1.5e-4
  warmup: 0.1
  weight_decay: 0.01
  clip_norm: 1.0
  select: last
