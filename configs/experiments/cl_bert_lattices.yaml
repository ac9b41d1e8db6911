title: CL-BERT with other lattices
note: >
  The CL-BERT columns of tables 6 and 7 of Yang et al. (COLING 2020), on MiniLM. No full
  trees were released, so pruning is tried on spaCy's phrases.
data: [res16, lap14]
seeds: [0, 1, 2]
metrics: [test_with_constituents.f1, test.f1]
rows:
  - name: Released parses (AllenNLP)
    config: cl_minilm
    set:
      lattice.source: file
      lattice.files: ["$TFATE_DATA/parses/{data}_train.jsonl", "$TFATE_DATA/parses/{data}_test.jsonl"]
    by_data: &pruned {res16: {lattice.labels: [NP]}}
    published: {res16: 81.14, lap14: 85.61}
  - name: benepar
    config: cl_minilm
    set: {lattice.source: benepar}
    by_data: *pruned
    baseline: Released parses (AllenNLP)
    published: {res16: 78.93, lap14: 84.13}
  - name: spaCy, pruned
    config: cl_minilm
    set: {lattice.source: spacy}
    by_data: *pruned
    baseline: Released parses (AllenNLP)
  - name: spaCy, full
    config: cl_minilm
    set: {lattice.source: spacy, lattice.labels: all}
    baseline: spaCy, pruned
    published: {res16: 80.34, lap14: 85.32}
