"""The schema.org vocabulary."""
