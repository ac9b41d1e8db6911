"""Keras layers, written in `keras.ops` alone.

Tensors are batch first. Padding is on the right and is named by an explicit boolean mask.
"""
