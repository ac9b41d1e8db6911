"""Text as TensorFlow stages: words, sentences, windows and word vectors."""
