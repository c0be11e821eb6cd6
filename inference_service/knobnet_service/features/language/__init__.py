"""Rooms on the language model: texts and who may type them, the next word on LCDs, and fetching the model."""
