"""The Emotions page."""
