"""Fitting variants of a model, and comparing them."""
