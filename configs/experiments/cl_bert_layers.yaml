title: Where lattice attention runs
note: >
  Table 5 and figure 3 of Yang et al. (COLING 2020), on MiniLM. It has 6 layers where BERT has 12, so
  the published figures are those of the matching quarter. The table shows the number of last layers
  that is best on validation; the plot shows each.
data: [res16, lap14]
seeds: [0, 1, 2]
rows:
  - name: Layers 4 to 6
    config: cl_minilm
    by_data: &pruned {res16: {lattice.labels: [NP]}}
    published: {res16: 81.14, lap14: 85.61}
  - name: Layers 3 to 5
    config: cl_minilm
    by_data: *pruned
    set: {lattice.layers: [3, 4, 5]}
    baseline: Layers 4 to 6
    published: {res16: 76.53, lap14: 85.12}
  - name: Layers 2 to 4
    config: cl_minilm
    by_data: *pruned
    set: {lattice.layers: [2, 3, 4]}
    baseline: Layers 4 to 6
    published: {res16: 77.03, lap14: 83.28}
  - name: Layers 1 to 3
    config: cl_minilm
    by_data: *pruned
    set: {lattice.layers: [1, 2, 3]}
    baseline: Layers 4 to 6
    published: {res16: 75.78, lap14: 82.74}
  - name: The last layers
    config: cl_minilm
    by_data: *pruned
    sweep:
      key: lattice.layers
      values: [[-1], [-2, -1], [-3, -2, -1], [-4, -3, -2, -1], [-5, -4, -3, -2, -1]]
