# DE-CNN on the res16 tokens, tags and oracle words that SoftProto's authors released
# (NLPWM-WHU/SoftProto), with DE-CNN's domain vectors. For reproduction only: it cannot be exported.
data:
  train: $TFATE_DATA/softproto/res16/train
  test: $TFATE_DATA/softproto/res16/test
vectors:
  - {source: hub, name: sentence-transformers/all-MiniLM-L6-v2}
  - {source: file, name: $TFATE_DATA/vectors/restaurant_domain.vec.gz}
prototypes:
  source: released
  name: external  # or bert_pt
  top_k: 7
model:
  tagger: decnn
  units: 256
  layers: 3
  head: softmax
  dropout: 0.5
training:
  epochs: 20
  learning_rate: 1e-3
