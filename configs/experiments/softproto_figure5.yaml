title: "SoftProto, figure 5: the number of oracle words"
note: >
  After Chen and Qian (EMNLP 2020), with the quick settings. The table shows the K that is best on
  validation; the plot shows every K that was run.
  SoftProtoE follows the paper's text here, on smaller language models than table 2's.
data: [res16, res15, lap14, res14]
seeds: [0, 1, 2]
rows:
  - name: DE-CNN + SoftProtoI
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
    sweep: {key: prototypes.top_k, values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
    published: {lap14: 82.67, res14: 86.35, res15: 72.01, res16: 75.88}
  - name: DE-CNN + SoftProtoE
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm.training.epochs: 4
    sweep: {key: prototypes.top_k, values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
    published: {lap14: 83.19, res14: 87.39, res15: 73.27, res16: 76.98}
