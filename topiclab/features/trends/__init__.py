"""Words and shares over time, and what is laid over them."""
