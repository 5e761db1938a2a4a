"""Several tables: their keys, the foreign keys between them, and the entities that they make."""
