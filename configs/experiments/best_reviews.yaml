title: "`best` on whole reviews"
note: >
  The second row reads each sentence among its neighbours, in training and in the test, where the
  papers read it alone. It keeps its last epoch, so it holds nothing out and also learns from the
  150 sentences that otherwise validate. No row uses labelled data beyond its own set.
data: [res16]
seeds: [0, 1, 2]
metrics: [test.f1]
rows:
  - {name: best, config: best, published: {res16: 81.14}}
  - name: best, on whole reviews
    config: best
    set: {data.whole_reviews: true, text.context: review, training.batch_size: 4, data.holdout: 0}
    baseline: best
