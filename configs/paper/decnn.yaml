# DE-CNN (Xu et al., ACL 2018), with the published settings.
vectors:
  - {source: file, name: "hf://stanfordnlp/glove/glove.840B.300d.zip", scale: null}  # 2 GB
  - {source: fasttext, text: [], scale: null}  # The paper's are from Yelp or Amazon reviews.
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
