# SoftProto (Chen and Qian, EMNLP 2020) on `paper/decnn`. K is 10 for lap14 and res15, else 7.
vectors:
  - {source: file, name: "hf://stanfordnlp/glove/glove.840B.300d.zip", scale: null}  # 2 GB
  - {source: fasttext, text: [], scale: null}  # The paper's are from Yelp or Amazon reviews.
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
  epochs: 200
  learning_rate: 1e-4
  clip_norm: null
  batch_size: 8
  schedule: constant
  warmup: 0.0
  select: best
