title: CL-BERT on encoders that are post-trained on reviews
note: >
  The encoders come from `make encoders`. The lattice is the built-in parser's, and res16 keeps noun
  phrases only. The published figures are on BERT-PT, which read far more reviews.
data: [res16, lap14]
seeds: [0, 1, 2]
rows:
  - name: MiniLM, post-trained
    config: minilm
    set: &minilm {encoder.name: "saved_models/encoders/minilm_{domain}.safetensors"}
  - name: CL-MiniLM, post-trained
    config: cl_minilm
    set: *minilm
    by_data: &pruned {res16: {lattice.labels: [NP]}}
    baseline: MiniLM, post-trained
  - name: BERT, post-trained
    config: bert
    set: &bert {encoder.name: "saved_models/encoders/bert_{domain}.safetensors"}
    published: {res16: 77.97, lap14: 84.26}
  - name: CL-BERT, post-trained
    config: cl_bert
    set: *bert
    by_data: *pruned
    baseline: BERT, post-trained
    published: {res16: 81.14, lap14: 85.61}
