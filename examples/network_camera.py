"""A board that shows on its LCD what the room's network makes of each picture whose path it is given.

while rpicam-still -n -o seen.jpg; do echo seen.jpg; sleep 1; done | python examples/network_camera.py board.toml

The service prepares the picture as the network wants it: grey for the digits, in colour for a Teachable Machine model.
"""

import io
import sys

from PIL import Image, ImageOps

from knobnet import Board

SIDE = 400  # so that even a picture of pure noise fits into one message

with Board(sys.argv[1]) as board:
    for line in sys.stdin:
        with Image.open(line.strip()) as photo:
            photo.thumbnail((SIDE, SIDE))
            small = io.BytesIO()
            ImageOps.exif_transpose(photo).convert("RGB").save(small, "JPEG", quality=90)
        label, outputs = board.predict_picture(small.getvalue(), show=True)
        print(label or outputs.index(max(outputs)), flush=True)
