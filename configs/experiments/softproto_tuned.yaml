title: DE-CNN + SoftProtoE with a tuned GPT-2 and the paper's batch size
note: >
  The tagger and K are those of table 2. It trains for 20 epochs in batches of 8, which gained most
  in softproto_tuned_options. The external language model is distilgpt2, after one epoch of
  `tfate train-causal` on 6,000 sentences of the domain's reviews, so prototypes are forward only.
  The seeds share that model.
data: [res16, res15, lap14, res14]
seeds: [0, 1, 2]
set:
  vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
  training.batch_size: 8
  training.learning_rate: 5.0e-4
rows:
  - name: DE-CNN
    config: decnn
    published: {lap14: 81.39, res14: 86.04, res15: 71.18, res16: 74.39}
  - name: DE-CNN + SoftProtoE
    config: softproto_decnn
    set:
      prototypes.source: causal
      prototypes.name: $POST_TRAINED/gpt2_6000_{domain}.safetensors
      prototypes.others_only: true
      prototypes.weighting: softmax
    by_data: {res14: {prototypes.top_k: 7}, res16: {prototypes.top_k: 7}}
    baseline: DE-CNN
    published: {lap14: 83.19, res14: 87.39, res15: 73.27, res16: 76.98}
