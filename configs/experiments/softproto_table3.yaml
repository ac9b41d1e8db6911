title: "SoftProto, table 3: perplexities"
note: >
  After Chen and Qian (EMNLP 2020), with the quick settings. Vocabularies and texts differ from
  the paper's, so perplexities compare only roughly.
data: [res16, res15, lap14, res14]
seeds: [0]
metrics: [perplexity.forward, perplexity.backward]
rows:
  - name: Internal
    config: softproto_decnn
    set:
      vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
    by_data: &k {res14: {prototypes.top_k: 7}, res16: {prototypes.top_k: 7}}
    published: {lap14: [147.0, 146.79], res14: [164.31, 169.67], res15: [238.68, 236.07], res16: [199.76, 200.69]}
  - name: External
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
    published: {lap14: [56.45, 57.16], res14: [48.53, 49.63], res15: [48.53, 49.63], res16: [48.53, 49.63]}
