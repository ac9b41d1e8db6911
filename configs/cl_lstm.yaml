# CL-LSTM (Yang et al., COLING 2020) with the built-in parser and quick settings.
vectors:
  - {source: hub, name: sentence-transformers/all-MiniLM-L6-v2}
  - {source: shape}
lattice:
  source: builtin
  labels: [NP, VP]
  features: [average]
model:
  tagger: bilstm
  units: 150
  head: crf
training:
  epochs: 20
