# A BiLSTM tagger (Liu et al., EMNLP 2015), with the published settings.
# The SoftProto paper gives its sizes but no training recipe, so that part is ours.
vectors:
  - {source: file, name: "hf://stanfordnlp/glove/glove.840B.300d.zip", scale: null}  # 2 GB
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
