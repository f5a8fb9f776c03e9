"""LDA in a window that slides through time."""
