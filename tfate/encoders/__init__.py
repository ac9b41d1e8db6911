"""Pretrained encoders: their vocabularies, their weights, and the packs that they read."""
