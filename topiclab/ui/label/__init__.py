"""The Label new posts page."""
