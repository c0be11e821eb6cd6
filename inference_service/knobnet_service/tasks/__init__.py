"""Tasks: what a network is asked to do, as values. Challenge files, tables and model files. No rooms here."""
