# Both papers at once: soft prototypes and a constituency lattice under a BiLSTM-CRF.
vectors:
  - {source: hub, name: sentence-transformers/all-MiniLM-L6-v2}
  - {source: shape}
lattice:
  source: builtin
  labels: [NP, VP]
  features: [average]
prototypes:
  source: lm
  text: []  # SoftProtoI, on the training text. Name files of reviews for SoftProtoE.
  top_k: 10
model:
  tagger: bilstm
  units: 150
  head: crf
training:
  epochs: 20
