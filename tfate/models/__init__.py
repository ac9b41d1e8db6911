"""From a config to a Keras model, and from that to the graph that takes raw text."""
