"""A network and its task as a page shows them, live or in a replay."""
