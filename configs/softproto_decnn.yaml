# SoftProto (Chen and Qian, EMNLP 2020) on `decnn`.
vectors:
  - {source: hub, name: sentence-transformers/all-MiniLM-L6-v2}
  - {source: fasttext, text: []}  # Domain vectors. Name files of reviews; [] is the training text.
  - {source: shape}
prototypes:
  source: lm
  text: []  # SoftProtoI, on the training text. Name files of reviews for SoftProtoE.
  top_k: 10
model:
  tagger: decnn
  units: 256
  layers: 3
  head: softmax
  dropout: 0.5
training:
  epochs: 20
  learning_rate: 1e-3
