"""Aspect term extraction for reviews: raw text in, exact offsets out."""

__version__ = "0.1.0"
