"""The frame around every page, and what the visitor is working on."""
