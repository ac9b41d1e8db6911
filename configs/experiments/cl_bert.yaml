title: CL-BERT against its encoder
note: >
  The CL-BERT rows of tables 2 and 3 of Yang et al. (COLING 2020), with the quick settings and the
  built-in parser. As there, res16 keeps noun phrases only.
  The published CL-BERT is on BERT-PT; experiments/post_training has that comparison.
data: [res16, lap14]
seeds: [0, 1, 2]
metrics: [test.f1, test.ill_extraction_rate, epoch_seconds, peak_bytes]
rows:
  - {name: MiniLM, config: minilm}
  - name: CL-MiniLM
    config: cl_minilm
    by_data: &pruned {res16: {lattice.labels: [NP]}}
    baseline: MiniLM
  - name: BERT
    config: bert
    published: {res16: 74.1, lap14: 79.28}
  - {name: CL-BERT, config: cl_bert, by_data: *pruned, baseline: BERT}
  - name: BERT-PT
    config: paper/bert
    needs: BERT-PT in $BERT_PT/restaurants and $BERT_PT/electronics
    set: {encoder.name: "$BERT_PT/{domain}"}
    published: {res16: [77.97, 9.2], lap14: [84.26, 12.81]}
  - name: CL-BERT on BERT-PT
    config: paper/cl_bert
    needs: BERT-PT in $BERT_PT/restaurants and $BERT_PT/electronics
    set: {encoder.name: "$BERT_PT/{domain}"}
    by_data: *pruned
    baseline: BERT-PT
    published: {res16: [81.14, 5.76], lap14: [85.61, 9.77]}
