title: "SoftProto, table 6: tail terms"
note: >
  After Chen and Qian (EMNLP 2020), with the quick settings.
data: [res16, res15, lap14, res14]
seeds: [0, 1, 2]
metrics: [test.tail.f1]
rows:
  - name: DE-CNN
    config: decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
    published: {lap14: 74.37, res14: 77.61, res15: 70.0, res16: 70.68}
  - name: DE-CNN + SoftProtoI
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
    by_data: &k {res14: {prototypes.top_k: 7}, res16: {prototypes.top_k: 7}}
    baseline: DE-CNN
    published: {lap14: 78.88, res14: 79.96, res15: 75.04, res16: 71.8}
  - name: DE-CNN + SoftProtoE
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm:
        width: 160
        vectors: sentence-transformers/all-MiniLM-L6-v2
        training: {epochs: 8, weight_decay: 0.1}
      prototypes.others_only: true
      prototypes.weighting: softmax
    by_data: *k
    baseline: DE-CNN
    published: {lap14: 79.85, res14: 82.22, res15: 76.8, res16: 70.93}
