"""The Differences page."""
