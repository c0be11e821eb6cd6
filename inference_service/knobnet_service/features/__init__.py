"""Features: each owns its state, records, commands and feeds, and imports no other."""
