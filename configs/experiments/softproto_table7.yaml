title: "SoftProto, table 7: masked language models"
note: >
  After Chen and Qian (EMNLP 2020), with the quick settings.
  SoftProtoE follows the paper's text here, on smaller language models than table 2's.
data: [res16, res15, lap14, res14]
seeds: [0, 1, 2]
rows:
  - name: DE-CNN
    config: decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
    published: {lap14: 81.39, res14: 86.04, res15: 71.18, res16: 74.39}
  - name: DE-CNN + SoftProtoB (BASE)
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.source: masked
    by_data: &k {res14: {prototypes.top_k: 7}, res16: {prototypes.top_k: 7}}
    baseline: DE-CNN
    published: {lap14: 82.15, res14: 86.84, res15: 71.2, res16: 75.09}
  - name: DE-CNN + SoftProtoB (PT)
    config: softproto_decnn
    needs: BERT-PT in $BERT_PT/restaurants and $BERT_PT/electronics
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.source: masked
      prototypes.name: "$BERT_PT/{domain}"
    by_data: *k
    baseline: DE-CNN
    published: {lap14: 82.3, res14: 87.7, res15: 72.69, res16: 76.43}
  - name: DE-CNN + SoftProtoE
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.lm.training.epochs: 4
    by_data: *k
    baseline: DE-CNN
    published: {lap14: 83.19, res14: 87.39, res15: 73.27, res16: 76.98}
