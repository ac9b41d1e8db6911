# CL-BERT of Yang et al. (COLING 2020), with the settings of their section 4.2.
# The paper gives neither the batch size nor the number of epochs.
encoder:
  # activebus/BERT-PT_rest, converted as docs/encoders.md shows. For laptops: BERT-PT_laptop.
  name: BERT-PT_rest
  train_pieces: true
lattice:
  source: builtin
  labels: [NP, VP]  # The paper keeps [NP] for restaurants.
  features: [attention]
  layers: [-3, -2, -1]
  start: random
model:
  tagger: linear
  head: softmax
  input_dropout: 0.1
training:
  epochs: 10
  batch_size: 16
  learning_rate: 1e-5
  warmup: 0.0
  weight_decay: 0.01
  clip_norm: 1.0
  select: best
