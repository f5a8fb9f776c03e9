"""The models that work from counts of words."""
