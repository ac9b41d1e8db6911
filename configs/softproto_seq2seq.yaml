# SoftProto (Chen and Qian, EMNLP 2020) on `seq2seq`.
vectors:
  - {source: hub, name: sentence-transformers/all-MiniLM-L6-v2}
  - {source: shape}
prototypes:
  source: lm
  text: []  # SoftProtoI, on the training text. Name files of reviews for SoftProtoE.
  top_k: 10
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
