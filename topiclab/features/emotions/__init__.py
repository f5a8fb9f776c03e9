"""The seven emotions of posts."""
