"""How fast tfate's models are, in three parts that can be run alone.

    make benchmark MODELS="ready semeval saved_models/minilm"
    make benchmark MODELS=ready PARTS="start job"

- `speed`: from raw text to spans, beside `transformers` and ONNX Runtime.
- `start`: a fresh `tfate extract`, beside importing TensorFlow.
- `job`: from one CSV file to another, beside `Extractor.extract`.

What is compared takes turns, round after round, so that a machine's slow minutes fall on all alike.
"""
