title: How to train DE-CNN + SoftProtoE, compared on validation data
note: >
  Each seed holds out another 450 sentences. The test sets are not read. The oracle words come from
  distilgpt2, after one epoch of `tfate train-causal` on 6,000 sentences of the domain's reviews.
data: [res16]
seeds: [0, 1]
vary_holdout: true
metrics: [validation.f1]
set:
  data.holdout: 450
  vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
  prototypes.source: causal
  prototypes.name: $POST_TRAINED/gpt2_6000_{domain}.safetensors
  prototypes.top_k: 7
  prototypes.others_only: true
  prototypes.weighting: softmax
rows:
  - {name: Quick settings, config: softproto_decnn}
  - name: Word dropout
    config: softproto_decnn
    set: {model.word_dropout: 0.1}
    baseline: Quick settings
  - name: Batches of 8
    config: softproto_decnn
    set: {training.batch_size: 8, training.learning_rate: 5.0e-4}
    baseline: Quick settings
  - name: R-Drop
    config: softproto_decnn
    set: {training.r_drop: 1.0}
    baseline: Quick settings
