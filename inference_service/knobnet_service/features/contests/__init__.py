"""Contests: rounds of challenges, played by several rooms against the clock."""
