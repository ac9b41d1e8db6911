title: Settings for DE-CNN + SoftProtoE, compared on validation data
note: >
  Each seed holds out another 450 sentences. The test sets are not read. The language models are
  those of table 2.
data: [res16]
seeds: [0, 1]
vary_holdout: true
metrics: [validation.f1]
set:
  data.holdout: 450
  vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
  prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
  prototypes.top_k: 7
  prototypes.lm:
    width: 160
    vectors: sentence-transformers/all-MiniLM-L6-v2
    training: {epochs: 8, weight_decay: 0.1}
rows:
  - {name: As in the paper, config: softproto_decnn}
  - name: As in the authors' files and code
    config: softproto_decnn
    set: &authors {prototypes.others_only: true, prototypes.weighting: softmax}
    baseline: As in the paper
  - name: The same, 40 epochs
    config: softproto_decnn
    set: {<<: *authors, training.epochs: 40}
    baseline: As in the authors' files and code
  - name: The same, spaCy's large vectors
    config: softproto_decnn
    set: {<<: *authors, vectors.0: {source: spacy, name: en_core_web_lg}}
    baseline: As in the authors' files and code
  - name: The same, word dropout
    config: softproto_decnn
    set: {<<: *authors, model.word_dropout: 0.1}
    baseline: As in the authors' files and code
  - name: The same, twice the rate
    config: softproto_decnn
    set: {<<: *authors, training.learning_rate: 0.002}
    baseline: As in the authors' files and code
