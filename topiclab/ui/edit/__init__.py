"""The Edit topics page."""
