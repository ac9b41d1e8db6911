title: Settings for RoBERTa, compared on validation data
note: >
  Each seed holds out other reviews, with 400 sentences in all. The test sets are not read. The
  post-trained encoders come from `make encoders`.
data: [res16, lap14]
seeds: [0, 1]
vary_holdout: true
metrics: [validation.f1]
set: {data.holdout: 400, data.by_review: true}
rows:
  - {name: best, config: best}
  - name: Post-trained
    config: best
    set: {encoder.name: "saved_models/encoders/roberta_{domain}.safetensors"}
    baseline: best
  - name: Lattice attention
    config: best
    set: {lattice.features: [attention]}
    baseline: best
  - name: 8 epochs, averaged
    config: best
    set: {training.epochs: 8, training.select: average, training.average_share: 0.5}
    baseline: best
  - name: Faster head
    config: best
    set: {training.head_learning_rate: 0.001}
    baseline: best
