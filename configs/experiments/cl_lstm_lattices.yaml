title: CL-LSTM with other lattices
note: >
  The CL-LSTM columns of tables 6 and 7 of Yang et al. (COLING 2020), with the quick settings. No full
  trees were released, so pruning is tried on spaCy's phrases.
data: [res16, lap14]
seeds: [0, 1, 2]
metrics: [test_with_constituents.f1, test.f1]
rows:
  - name: Released parses (AllenNLP)
    config: cl_lstm
    set:
      lattice.source: file
      lattice.files: ["$TFATE_DATA/parses/{data}_train.jsonl", "$TFATE_DATA/parses/{data}_test.jsonl"]
    by_data: &pruned {res16: {lattice.labels: [NP]}}
    published: {res16: 76.56, lap14: 79.29}
  - name: benepar
    config: cl_lstm
    set: {lattice.source: benepar}
    by_data: *pruned
    baseline: Released parses (AllenNLP)
    published: {res16: 73.51, lap14: 78.59}
  - name: spaCy, pruned
    config: cl_lstm
    set: {lattice.source: spacy}
    by_data: *pruned
    baseline: Released parses (AllenNLP)
  - name: spaCy, full
    config: cl_lstm
    set: {lattice.source: spacy, lattice.labels: all}
    baseline: spaCy, pruned
    published: {res16: 72.83, lap14: 77.36}
