# The teacher of ready_distilled.yaml, on the same labels. `make ready` trains both.
data:
  train: corpus/prepared/written.jsonl
  validation: corpus/prepared/validation.jsonl
  holdout: 0
  convention: mentions
  unmarked: 0.2
  # benchmarks/ready.py or the validation file scores it in these, with too few texts to detect.
  languages: [ar, da, de, es, fr, hi, hr, id, ja, ko, nl, pl, pt, ru, sk, sv, sw, th, tr, vi, zh]
  sources:
    - {file: corpus/prepared/sample.jsonl}
    - {file: corpus/prepared/mams.jsonl, labels: [terms, sentiment]}
    - {file: corpus/prepared/dmaste.jsonl, convention: judged}
    - {file: corpus/prepared/polish.jsonl, convention: judged, labels: [terms, sentiment, opinions]}
    - {file: corpus/prepared/tsa_md.jsonl, convention: judged, labels: [terms, sentiment]}
    - {file: corpus/prepared/terma.jsonl, convention: judged, labels: [terms]}
  terms:
    corpus/prepared/written.jsonl: Apache-2.0
    corpus/prepared/sample.jsonl: [sample, sample_reviews]
    corpus/prepared/mams.jsonl: [mams]
    corpus/prepared/dmaste.jsonl: [dmaste_electronics, dmaste_fashion, dmaste_home, dmaste_beauty]
    corpus/prepared/polish.jsonl: [polish_hotels, polish_products]
    corpus/prepared/tsa_md.jsonl: [tsa_md]
    corpus/prepared/terma.jsonl: [terma]
    corpus/prepared/words.txt: From wordfreq's data, under CC BY-SA 4.0; it only chose the pieces
text:
  rules: 2
  context: review
encoder:
  name: FacebookAI/xlm-roberta-base
  vocabulary:
    size: 45000
    words: [corpus/prepared/words.txt]
model:
  tagger: linear
  head: crf
  sentiment: true
  tasks: [opinions]
  input_dropout: 0.1
training:
  epochs: 2
  batch_size: 16
  learning_rate: 8e-5
  layer_decay: 0.9
  head_learning_rate: 1e-3
  warmup: 0.1
  clip_norm: 1.0
  select: last
  precision: mixed_bfloat16
