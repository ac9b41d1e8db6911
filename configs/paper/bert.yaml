# BERT-PT (Xu et al., NAACL 2019), the baseline of Yang et al. (COLING 2020).
# The paper gives neither the batch size nor the number of epochs.
encoder:
  # activebus/BERT-PT_rest, converted as docs/encoders.md shows. For laptops: BERT-PT_laptop.
  name: BERT-PT_rest
  train_pieces: true
model:
  tagger: linear
  head: softmax
  input_dropout: 0.1
training:
  epochs: 10
  batch_size: 16
  learning_rate: 1e-5
  warmup: 0.0
  weight_decay: 0.01
  clip_norm: 1.0
  select: best
