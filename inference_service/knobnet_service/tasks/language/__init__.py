"""A real language model under the knobs. Read gpt.py first: it is the whole model, and the rest only serves it."""
