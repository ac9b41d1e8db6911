title: Settings for word-level models, compared on validation data
note: Each seed holds out another 15% of the training set. The test sets are not read.
data: [res16, lap14]
seeds: [0, 1, 2]
vary_holdout: true
metrics: [validation.f1]
set:
  data.holdout: 450
  vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
rows:
  - {name: DE-CNN, config: decnn}
  - name: DE-CNN, 40 epochs
    config: decnn
    set: {training.epochs: 40}
    baseline: DE-CNN
  - name: DE-CNN, R-Drop
    config: decnn
    set: {training.r_drop: 1.0}
    baseline: DE-CNN
  - name: SoftProtoE
    config: softproto_decnn
    set: &e
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm.training.epochs: 4
    baseline: DE-CNN
  - name: SoftProtoE, 40 epochs
    config: softproto_decnn
    set: {<<: *e, training.epochs: 40}
    baseline: SoftProtoE
  - name: SoftProtoE, twice the rate
    config: softproto_decnn
    set: {<<: *e, training.learning_rate: 0.002}
    baseline: SoftProtoE
  - name: SoftProtoE, softmax of the scores
    config: softproto_decnn
    set: {<<: *e, prototypes.weighting: softmax}
    baseline: SoftProtoE
  - name: SoftProtoE, word dropout
    config: softproto_decnn
    set: {<<: *e, model.word_dropout: 0.1}
    baseline: SoftProtoE
  - name: SoftProtoE, less input dropout
    config: softproto_decnn
    set: {<<: *e, model.input_dropout: 0.3}
    baseline: SoftProtoE
  - name: SoftProtoE, R-Drop
    config: softproto_decnn
    set: {<<: *e, training.r_drop: 1.0}
    baseline: SoftProtoE
  - name: SoftProtoE, CRF
    config: softproto_decnn
    set: {<<: *e, model.head: crf}
    baseline: SoftProtoE
  - name: SoftProtoE, label flags
    config: softproto_decnn
    set: {<<: *e, lattice.features: [labels]}
    baseline: SoftProtoE
  - name: SoftProtoE, BiLSTM-CRF
    config: softproto_decnn
    set: {<<: *e, model: {tagger: bilstm, head: crf}, training.learning_rate: 0.002}
    baseline: SoftProtoE
  - name: SoftProtoE, BiLSTM-CRF, label flags, word dropout
    config: softproto_decnn
    set:
      <<: *e
      model: {tagger: bilstm, head: crf, word_dropout: 0.1}
      lattice.features: [labels]
      training.learning_rate: 0.004
    baseline: SoftProtoE
