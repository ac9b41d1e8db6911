title: "SoftProto on the authors' oracle words"
note: >
  After Chen and Qian (EMNLP 2020), with the quick settings. These runs use the authors' tokens
  and tags, with 622 gold test spans.
data: [res16]
seeds: [0, 1, 2]
rows:
  - name: DE-CNN
    config: softproto_released
    set:
      prototypes: null
    published: {res16: 74.39}
  - name: DE-CNN + released SoftProtoE
    config: softproto_released
    baseline: DE-CNN
    published: {res16: 76.98}
  - name: DE-CNN + released SoftProtoB (PT)
    config: softproto_released
    set:
      prototypes.name: bert_pt
    baseline: DE-CNN
    published: {res16: 76.43}
