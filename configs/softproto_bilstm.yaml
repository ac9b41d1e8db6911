# SoftProto (Chen and Qian, EMNLP 2020) on `bilstm`.
vectors:
  - {source: hub, name: sentence-transformers/all-MiniLM-L6-v2}
  - {source: shape}
prototypes:
  source: lm
  text: []  # SoftProtoI, on the training text. Name files of reviews for SoftProtoE.
  top_k: 10
model:
  tagger: bilstm
  units: 150
  head: softmax
training:
  epochs: 20
