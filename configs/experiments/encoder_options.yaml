title: Settings for MiniLM, compared on validation data
note: >
  Each seed holds out another 15% of the training set. The test sets are not read. A first stage
  uses extra labelled data.
data: [res16, lap14]
seeds: [0, 1, 2, 3, 4]
vary_holdout: true
metrics: [validation.f1]
set: {data.holdout: 450}
rows:
  - {name: MiniLM, config: minilm}
  - {name: Lattice attention, config: cl_minilm, baseline: MiniLM}
  - name: Half the rate
    config: minilm
    set: {training.learning_rate: 7.5e-5}
    baseline: MiniLM
  - name: Twice the rate
    config: minilm
    set: {training.learning_rate: 3.0e-4}
    baseline: MiniLM
  - name: 10 epochs
    config: minilm
    set: {training.epochs: 10}
    baseline: MiniLM
  - name: Weight averaging
    config: minilm
    set: {training.select: average, training.average_share: 0.6}
    baseline: MiniLM
  - name: Layer-wise rates
    config: minilm
    set: {training.layer_decay: 0.8, training.learning_rate: 3.0e-4}
    baseline: MiniLM
  - name: CRF
    config: minilm
    set: {model.head: crf}
    baseline: MiniLM
  - name: R-Drop
    config: minilm
    set: {training.r_drop: 1.0}
    baseline: MiniLM
  - name: Label flags
    config: minilm
    set: {lattice.features: [labels]}
    baseline: MiniLM
  - name: First stage
    config: minilm
    set: {data.first_stage: [lap14, res14, res16, mams], training.epochs: 6}
    baseline: MiniLM
