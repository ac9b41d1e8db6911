title: Settings for CL-LSTM, compared on validation data
note: 15% of the training set is held out. The test sets are not read.
data: [res16, lap14]
seeds: [0]
vary_holdout: true
metrics: [validation.f1]
set: {data.holdout: 450}
rows:
  - {name: BiLSTM-CRF, config: bilstm_crf}
  - name: BiLSTM-CRF, higher rate and word dropout
    config: bilstm_crf
    set: {training.learning_rate: 0.005, model.word_dropout: 0.1}
    baseline: BiLSTM-CRF
  - {name: CL-LSTM, config: cl_lstm, baseline: BiLSTM-CRF}
  - name: Edge flags in place of the average
    config: cl_lstm
    set: {lattice.features: [edges]}
    baseline: BiLSTM-CRF
  - name: Label flags in place of the average
    config: cl_lstm
    set: {lattice.features: [labels]}
    baseline: BiLSTM-CRF
  - name: CL-LSTM, two layers
    config: cl_lstm
    set: {model.layers: 2}
    baseline: CL-LSTM
  - name: CL-LSTM, vectors twice as long
    config: cl_lstm
    set: {vectors.0.scale: 1.0, vectors.1.scale: 1.0}
    baseline: CL-LSTM
