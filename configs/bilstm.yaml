# A BiLSTM tagger (Liu et al., EMNLP 2015), with quick settings.
vectors:
  - {source: hub, name: sentence-transformers/all-MiniLM-L6-v2}
  - {source: shape}
model:
  tagger: bilstm
  units: 150
  head: softmax
training:
  epochs: 20
