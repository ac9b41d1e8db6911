"""Grids of training runs, and the tables and plots made from them."""
