title: Settings for DE-CNN + SoftProtoE, compared on validation data
note: Each seed holds out another 15% of the training set. The test sets are not read.
data: [res16, lap14]
seeds: [0, 1]
vary_holdout: true
metrics: [validation.f1]
set:
  data.holdout: 450
  vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
  prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
  prototypes.lm:
    {width: 256, layers: 3, dropout: 0.2, training: {epochs: 20, batch_size: 256, weight_decay: 0.1}}
rows:
  - {name: SoftProtoE, config: softproto_decnn}
  - {name: 50 epochs, config: softproto_decnn, set: {training.epochs: 50}, baseline: SoftProtoE}
  - name: Softmax of the scores
    config: softproto_decnn
    set: {prototypes.weighting: softmax}
    baseline: SoftProtoE
  - name: Word dropout
    config: softproto_decnn
    set: {model.word_dropout: 0.1}
    baseline: SoftProtoE
  - {name: R-Drop, config: softproto_decnn, set: {training.r_drop: 1.0}, baseline: SoftProtoE}
  - name: 50 epochs, softmax and word dropout
    config: softproto_decnn
    set: {training.epochs: 50, prototypes.weighting: softmax, model.word_dropout: 0.1}
    baseline: SoftProtoE
  - {name: CRF, config: softproto_decnn, set: {model.head: crf}, baseline: SoftProtoE}
