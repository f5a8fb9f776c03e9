"""A run's topics and themes."""
