title: Post-training, and the lattice on top
note: >
  The comparison of tables 2 and 3 of Yang et al. (COLING 2020), with MiniLM in BERT-base's place.
  MiniLM-PT has had one epoch of `tfate train-encoder` on 60,000 sentences of the domain's reviews.
  The seeds share that encoder. The published figures are those of BERT, BERT-PT and CL-BERT.
data: [res16, lap14]
seeds: [0, 1, 2]
metrics: [test.f1, validation.f1, test.ill_extraction_rate]
rows:
  - name: MiniLM
    config: minilm
    published: {res16: 74.1, lap14: 79.28}
  - name: MiniLM-PT
    config: minilm
    set: &post_trained {encoder.name: "$POST_TRAINED/{domain}.safetensors"}
    baseline: MiniLM
    published: {res16: 77.97, lap14: 84.26}
  - name: CL-MiniLM-PT
    config: cl_minilm
    set: *post_trained
    by_data: {res16: {lattice.labels: [NP]}}
    baseline: MiniLM-PT
    published: {res16: 81.14, lap14: 85.61}
