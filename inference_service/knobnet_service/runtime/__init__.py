"""What every layer above the maths may use: the clock, background jobs, signals, JSON and CSV."""
