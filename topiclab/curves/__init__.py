"""Shares over time with the mix of authors or groups held constant."""
