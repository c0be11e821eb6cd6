"""Looking inside a network: its feature maps, the pixels that mattered, and muting."""
