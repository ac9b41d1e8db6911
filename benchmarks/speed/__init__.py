"""How fast tfate's models are, in five parts that can be run alone.

    make benchmark MODELS="ready semeval saved_models/minilm"
    make benchmark MODELS=ready PARTS="start job"

- `speed`: from raw text to spans, beside `transformers` and ONNX Runtime.
- `start`: a fresh `tfate extract`, beside importing TensorFlow.
- `job`: from one CSV file to another, beside `Extractor.extract`.
- `precision`: the F1 of eight-bit arithmetic, beside float32's.
- `stages`: the ops of each stage, and its time on one sentence.

What is compared takes turns, round after round, so that a machine's slow minutes fall on all alike.
"""
