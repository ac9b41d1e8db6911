title: Additions to `best`, compared on validation data
note: >
  Whole reviews are held out, about 450 sentences in all, and they are the same for every seed. The
  test set is not read. No row uses labelled data beyond its own set.
data: [res16]
seeds: [0, 1, 2]
metrics: [validation.f1, seconds]
set:
  data.holdout: 450
  data.by_review: true
rows:
  - {name: best, config: best}
  - name: Neighbouring sentences
    config: best
    set: &context {data.whole_reviews: true, text.context: review, training.batch_size: 4}
    baseline: best
  - name: The same, with layer-wise rates
    config: best
    set: {<<: *context, training.layer_decay: 0.85, training.learning_rate: 1.0e-4}
    baseline: Neighbouring sentences
  - name: Lattice attention
    config: best
    set: {lattice.features: [attention], lattice.labels: [NP]}
    baseline: best
  - name: Post-training
    config: best
    set: {encoder.name: $POST_TRAINED/roberta_restaurants.safetensors}
    baseline: best
  - name: Self-training
    config: best
    set: &taught
      teacher.model: $TEACHERS/best/{data}/seed_1
      teacher.text: [$TEACHERS/reviews.txt]
    baseline: best
  - name: An ensemble of two, distilled
    config: best
    set:
      <<: *taught
      teacher.others: ["$TEACHERS/best/{data}/seed_2"]
    baseline: best
