title: A GPT-2 as the forward language model
note: >
  Every row has forward prototypes only, and treats its oracle words as table 2's SoftProtoE does.
  The tuned model has had one epoch of `tfate train-causal` on 3,000 sentences of restaurant reviews.
data: [res15]
seeds: [0, 1, 2]
metrics: [test.f1, validation.f1]
set:
  vectors.1.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
  prototypes.others_only: true
  prototypes.weighting: softmax
rows:
  - name: Table 2's forward model
    config: softproto_decnn
    set:
      prototypes.text: ["$TFATE_DATA/reviews/{domain}.txt.gz"]
      prototypes.backward: false
      prototypes.lm:
        width: 160
        vectors: sentence-transformers/all-MiniLM-L6-v2
        training: {epochs: 8, weight_decay: 0.1}
  - name: distilgpt2
    config: softproto_decnn
    set: {prototypes.source: causal}
    baseline: Table 2's forward model
  - name: distilgpt2, tuned
    config: softproto_decnn
    set: {prototypes.source: causal, prototypes.name: $POST_TRAINED/gpt2_restaurants.safetensors}
    baseline: Table 2's forward model
