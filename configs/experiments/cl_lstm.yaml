title: CL-LSTM against BiLSTM-CRF
note: >
  The CL-LSTM rows of tables 2 and 3 of Yang et al. (COLING 2020), with the quick settings and the
  built-in parser. The paper's coverage is nearest to right-edge coverage.
data: [res16, lap14]
seeds: [0, 1, 2]
metrics: [test.f1, test.ill_extraction_rate, test.coverage.right_edge, test.coverage.exact]
rows:
  - name: BiLSTM-CRF
    config: bilstm_crf
    published: {res16: [71.3, 9.75], lap14: [76.91, 12.19]}
  - name: CL-LSTM
    config: cl_lstm
    baseline: BiLSTM-CRF
    published: {res16: [76.56, 6.91, 86.76], lap14: [79.29, 11.75, 82.87]}
  - name: Label flags in place of the average
    config: cl_lstm
    set: {lattice.features: [labels]}
    baseline: BiLSTM-CRF
