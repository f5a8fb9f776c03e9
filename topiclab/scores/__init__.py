"""How good topics are, and how alike."""
