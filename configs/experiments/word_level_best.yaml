title: The best word-level model
note: >
  Table 2's DE-CNN + SoftProtoE with two changes that each gained on validation data in
  word_level_options: a CRF and word dropout. K is 10 on every set. The published figures are those
  of DE-CNN + SoftProtoE.
data: [res16, res15, lap14, res14]
seeds: [0, 1, 2]
rows:
  - name: DE-CNN-CRF + SoftProtoE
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
      model.head: crf
      model.word_dropout: 0.1
    published: {lap14: 83.19, res14: 87.39, res15: 73.27, res16: 76.98}
