"""The evidence that claims are checked against: collecting, the index and web look-ups."""
