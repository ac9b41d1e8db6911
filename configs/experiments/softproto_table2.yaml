title: "SoftProto, table 2: three taggers"
note: >
  After Chen and Qian (EMNLP 2020), with the quick settings. K is the paper's. The paper scores
  token tags, so its figures compare only roughly. As in the authors' files and code, SoftProtoE
  leaves a word out of its own oracle words and takes a softmax of their scores. SoftProtoI and
  Synonym follow the paper's text.
data: [res16, res15, lap14, res14]
seeds: [0, 1, 2]
rows:
  - name: DE-CNN
    config: decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
    published: {lap14: 81.39, res14: 86.04, res15: 71.18, res16: 74.39}
  - name: DE-CNN + SoftProtoE
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm: &lm
        width: 160
        vectors: sentence-transformers/all-MiniLM-L6-v2
        training: {epochs: 8, weight_decay: 0.1}
      prototypes.others_only: true
      prototypes.weighting: softmax
    by_data: &k {res14: {prototypes.top_k: 7}, res16: {prototypes.top_k: 7}}
    baseline: DE-CNN
    published: {lap14: 83.19, res14: 87.39, res15: 73.27, res16: 76.98}
  - name: DE-CNN + SoftProtoI
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
    by_data: *k
    baseline: DE-CNN
    published: {lap14: 82.67, res14: 86.35, res15: 72.01, res16: 75.88}
  - name: DE-CNN + Synonym
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.source: synonym
    by_data: *k
    baseline: DE-CNN
    published: {lap14: 81.93, res14: 85.45, res15: 70.8, res16: 75.78}
  - name: DE-CNN + Replacement
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm: *lm
      prototypes.fusion: replace
    by_data: *k
    baseline: DE-CNN
    published: {lap14: 80.19, res14: 85.54, res15: 72.08, res16: 74.96}
  - name: BiLSTM
    config: bilstm
    published: {lap14: 73.69, res14: 82.02, res15: 64.66, res16: 67.95}
  - name: BiLSTM + SoftProtoE
    config: softproto_bilstm
    set:
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm: *lm
      prototypes.others_only: true
      prototypes.weighting: softmax
    by_data: *k
    baseline: BiLSTM
    published: {lap14: 74.75, res14: 84.27, res15: 66.06, res16: 69.65}
  - name: BiLSTM + SoftProtoI
    config: softproto_bilstm
    by_data: *k
    baseline: BiLSTM
    published: {lap14: 73.97, res14: 82.82, res15: 65.77, res16: 68.04}
  - name: BiLSTM + Synonym
    config: softproto_bilstm
    set:
      prototypes.source: synonym
    by_data: *k
    baseline: BiLSTM
    published: {lap14: 74.34, res14: 81.93, res15: 65.33, res16: 68.49}
  - name: BiLSTM + Replacement
    config: softproto_bilstm
    set:
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm: *lm
      prototypes.fusion: replace
    by_data: *k
    baseline: BiLSTM
    published: {lap14: 73.47, res14: 81.78, res15: 65.72, res16: 67.29}
  - name: Seq2Seq4ATE
    config: seq2seq
    published: {lap14: 79.02, res14: 84.08, res15: 69.89, res16: 72.82}
  - name: Seq2Seq4ATE + SoftProtoE
    config: softproto_seq2seq
    set:
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm: *lm
      prototypes.others_only: true
      prototypes.weighting: softmax
    by_data: *k
    baseline: Seq2Seq4ATE
    published: {lap14: 80.46, res14: 87.38, res15: 71.99, res16: 76.06}
  - name: Seq2Seq4ATE + SoftProtoI
    config: softproto_seq2seq
    by_data: *k
    baseline: Seq2Seq4ATE
    published: {lap14: 79.13, res14: 85.16, res15: 71.92, res16: 74.8}
  - name: Seq2Seq4ATE + Synonym
    config: softproto_seq2seq
    set:
      prototypes.source: synonym
    by_data: *k
    baseline: Seq2Seq4ATE
    published: {lap14: 79.21, res14: 84.34, res15: 70.12, res16: 73.99}
  - name: Seq2Seq4ATE + Replacement
    config: softproto_seq2seq
    set:
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm: *lm
      prototypes.fusion: replace
    by_data: *k
    baseline: Seq2Seq4ATE
    published: {lap14: 78.97, res14: 84.56, res15: 70.17, res16: 73.92}
