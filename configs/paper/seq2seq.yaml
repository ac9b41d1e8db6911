# Seq2Seq4ATE (Ma et al., ACL 2019), with the published settings.
vectors:
  - {source: file, name: "hf://stanfordnlp/glove/glove.840B.300d.zip", scale: null}  # 2 GB
model:
  tagger: seq2seq
  units: 300
  layers: 2
  head: softmax
  dropout: 0.5
training:
  epochs: 10
  learning_rate: 1e-3
  clip_norm: 1.0
  batch_size: 8
  schedule: constant
  warmup: 0.0
  select: best
