title: "SoftProto, table 4: ablations on DE-CNN"
note: >
  After Chen and Qian (EMNLP 2020), with the quick settings. The paper gives decreases; they are
  shown subtracted from its table 2.
  SoftProtoE follows the paper's text here, on smaller language models than table 2's.
data: [res16, res15, lap14, res14]
seeds: [0, 1, 2]
rows:
  - name: SoftProtoE
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm.training.epochs: 4
    by_data: &k {res14: {prototypes.top_k: 7}, res16: {prototypes.top_k: 7}}
    published: {lap14: 83.19, res14: 87.39, res15: 73.27, res16: 76.98}
  - name: SoftProtoE, no forward LM
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm.training.epochs: 4
      prototypes.forward: false
    by_data: *k
    baseline: SoftProtoE
    published: {lap14: 82.36, res14: 85.8, res15: 72.16, res16: 76.57}
  - name: SoftProtoE, no backward LM
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm.training.epochs: 4
      prototypes.backward: false
    by_data: *k
    baseline: SoftProtoE
    published: {lap14: 82.95, res14: 86.61, res15: 72.05, res16: 76.81}
  - name: SoftProtoE, no concatenation
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm.training.epochs: 4
      prototypes.fusion: gate_words
    by_data: *k
    baseline: SoftProtoE
    published: {lap14: 81.12, res14: 85.45, res15: 73.02, res16: 75.94}
  - name: SoftProtoE, no gate
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm.training.epochs: 4
      prototypes.fusion: concatenate
    by_data: *k
    baseline: SoftProtoE
    published: {lap14: 81.75, res14: 86.08, res15: 73.2, res16: 74.2}
  - name: SoftProtoI
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
    by_data: *k
    published: {lap14: 82.67, res14: 86.35, res15: 72.01, res16: 75.88}
  - name: SoftProtoI, no forward LM
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.forward: false
    by_data: *k
    baseline: SoftProtoI
    published: {lap14: 80.23, res14: 84.64, res15: 70.59, res16: 75.72}
  - name: SoftProtoI, no backward LM
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.backward: false
    by_data: *k
    baseline: SoftProtoI
    published: {lap14: 81.11, res14: 86.11, res15: 70.7, res16: 75.22}
  - name: SoftProtoI, no concatenation
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.fusion: gate_words
    by_data: *k
    baseline: SoftProtoI
    published: {lap14: 81.02, res14: 86.21, res15: 71.73, res16: 74.88}
  - name: SoftProtoI, no gate
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.fusion: concatenate
    by_data: *k
    baseline: SoftProtoI
    published: {lap14: 80.19, res14: 86.31, res15: 69.04, res16: 72.89}
