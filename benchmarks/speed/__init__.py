"""Raw text to spans: tfate's exports beside `transformers` and ONNX Runtime, in one run.

    make benchmark MODELS="saved_models/minilm saved_models/cl_lstm"

Each contestant is a process that stays loaded. They take turns, round after round, so that a
machine's slow minutes fall on all alike.
"""
