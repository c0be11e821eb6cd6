"""Sharing a class through a tunnel, with people who are not on its network."""
