title: "SoftProto, table 8: cost"
note: >
  After Chen and Qian (EMNLP 2020), with the quick settings. Their vectors are wider than the
  paper's, hence more weights; the paper's seconds are a GPU's.
data: [lap14]
seeds: [0]
metrics: [parameters, epoch_seconds]
rows:
  - name: BiLSTM
    config: bilstm
    published: {lap14: [903903, 3]}
  - name: BiLSTM + SoftProtoE
    config: softproto_bilstm
    set:
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm.training.epochs: 4
    baseline: BiLSTM
    published: {lap14: [1263903, 3]}
  - name: Seq2Seq4ATE
    config: seq2seq
    published: {lap14: [4738353, 87]}
  - name: Seq2Seq4ATE + SoftProtoE
    config: softproto_seq2seq
    set:
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm.training.epochs: 4
    baseline: Seq2Seq4ATE
    published: {lap14: [5638953, 91]}
  - name: DE-CNN
    config: decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
    published: {lap14: [1394435, 2]}
  - name: DE-CNN + SoftProtoE
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm.training.epochs: 4
    baseline: DE-CNN
    published: {lap14: [2444835, 3]}
