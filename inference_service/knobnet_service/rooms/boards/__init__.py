"""A board inside the service: its cursor, its knobs and buttons, and the words on its LCD."""
