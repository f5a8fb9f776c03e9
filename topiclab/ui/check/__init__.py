"""The Check posts page."""
