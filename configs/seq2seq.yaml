# Seq2Seq4ATE (Ma et al., ACL 2019), with quick settings.
vectors:
  - {source: hub, name: sentence-transformers/all-MiniLM-L6-v2}
  - {source: shape}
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
