vectors:
  - {source: hub, name: sentence-transformers/all-MiniLM-L6-v2}
  - {source: shape}
model:
  tagger: bilstm
  units: 150
  head: crf
training:
  epochs: 20
data: {name: res16, holdout: 450}
