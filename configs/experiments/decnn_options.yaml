title: What plain DE-CNN owes to its vectors and its schedule
note: >
  The first row is that of SoftProto's table 2. The paper's schedule is 200 epochs in batches of 8
  at a constant rate of 1e-4, of which the best on validation data is kept.
data: [res15]
seeds: [0, 1, 2]
metrics: [test.f1, validation.f1]
set:
  vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
rows:
  - {name: DE-CNN, config: decnn, published: {res15: 71.18}}
  - name: spaCy's large vectors
    config: decnn
    set: {vectors.0: {source: spacy, name: en_core_web_lg}}
    baseline: DE-CNN
  - name: The paper's schedule
    config: decnn
    set:
      training:
        epochs: 200
        learning_rate: 1.0e-4
        clip_norm: null
        batch_size: 8
        schedule: constant
        warmup: 0.0
        select: best
    baseline: DE-CNN
