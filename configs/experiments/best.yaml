title: The most accurate recipes
note: >
  No row uses labelled data beyond its own set. The published figures are CL-BERT's on lap14 and
  res16, and those of DE-CNN + SoftProtoE on res14 and res15.
data: [lap14, res14, res15, res16]
seeds: [0, 1, 2]
metrics: [test.f1, validation.f1, seconds, peak_bytes]
rows:
  - {name: MiniLM, config: minilm}
  - {name: MiniLM + CRF, config: minilm, set: {model.head: crf}, baseline: MiniLM}
  - name: best
    config: best
    published: {lap14: 85.61, res14: 87.39, res15: 73.27, res16: 81.14}
