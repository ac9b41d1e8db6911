# DE-CNN (Xu et al., ACL 2018), with quick settings.
vectors:
  - {source: hub, name: sentence-transformers/all-MiniLM-L6-v2}
  - {source: fasttext, text: []}  # Domain vectors. Name files of reviews; [] is the training text.
  - {source: shape}
model:
  tagger: decnn
  units: 256
  layers: 3
  head: softmax
  dropout: 0.5
training:
  epochs: 20
  learning_rate: 1e-3
