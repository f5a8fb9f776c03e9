"""What users read, in their language."""
