# The baseline of Yang et al. (COLING 2020), with the settings of their section 4.2.
# The paper gives neither the batch size nor the number of epochs.
vectors:
  - {source: file, name: "hf://stanfordnlp/glove/glove.840B.300d.zip", scale: null}  # 2 GB
model:
  tagger: bilstm
  units: 300
  head: crf
  input_dropout: 0.5
  dropout: 0.2
training:
  epochs: 100
  batch_size: 8
  learning_rate: 1e-4
  schedule: constant
  warmup: 0.0
  clip_norm: null
  select: best
