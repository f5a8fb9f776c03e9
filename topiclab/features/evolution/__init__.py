"""An online model's topics, window by window."""
