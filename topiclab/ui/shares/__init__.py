"""The views of labels that people can check: emotions, and the user's own categories."""
