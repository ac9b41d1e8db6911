# SoftProto (Chen and Qian, EMNLP 2020) on `paper/bilstm`. K is 10 for lap14 and res15, else 7.
vectors:
  - {source: file, name: "hf://stanfordnlp/glove/glove.840B.300d.zip", scale: null}  # 2 GB
prototypes:
  source: lm
  text: []  # SoftProtoI, on the training text. Name files of reviews for SoftProtoE.
  top_k: 10
model:
  tagger: bilstm
  units: 150
  head: softmax
training:
  epochs: 40
  learning_rate: 1e-3
  clip_norm: null
  batch_size: 8
  schedule: constant
  warmup: 0.0
  select: best
