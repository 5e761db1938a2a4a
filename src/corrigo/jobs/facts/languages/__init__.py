"""Claims and sources that are not in English."""
