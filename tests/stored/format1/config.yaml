format: 1
data: {train: reviews.jsonl, holdout: 0}
vectors: [{source: hub, name: hub, scale: 1.0}, {source: shape}]
lattice: {features: [average, labels], parser: parser.safetensors}
prototypes: {source: lm, name: lm.safetensors, top_k: 3}
model: {units: 8, input_dropout: 0.0, dropout: 0.0}
training: {epochs: 30, batch_size: 4, learning_rate: 0.02}
