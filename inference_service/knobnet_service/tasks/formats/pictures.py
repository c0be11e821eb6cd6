"""Turns a photo or a drawing into one row of inputs."""

import io
import math
import warnings

import numpy as np
from PIL import Image, ImageOps

from knobnet_service.network import Array, Flatten, Network, Reshape, Scale, Transpose
from knobnet_service.network.arrays import require
from knobnet_service.network.picture_shape import has_channels_last
from knobnet_shared.errors import KnobnetError

MOST_PIXELS = 64_000_000
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".pgm", ".ppm")

_DECODERS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "PPM")  # not EPS, for which Pillow starts a program
_WORKING_SIDE = 256


def picture_row(content: bytes, shape: tuple[int, ...], *, channels_last: bool = False, as_is: bool = False) -> Array:
    """Pixels from 0 to 1, for `shape`: (height, width), (channels, height, width), or that with the channels last.

    For a grey shape, a mark on a plain ground is made light on black, cropped and centred, as MNIST's digits are.
    Any other picture, and every picture with `as_is`, is only cropped to the shape's proportions and resized.
    """
    if len(shape) == 2:
        channels, height, width = 1, *shape
    else:
        channels, height, width = (shape[2], *shape[:2]) if channels_last else shape
    require(channels in (1, 3), f"A picture has 1 or 3 channels, but the network takes {channels}.")
    picture = _decode(content, max(_WORKING_SIDE, height, width)).convert("L" if channels == 1 else "RGB")
    pixels = np.asarray(ImageOps.fit(picture, (width, height), Image.Resampling.BILINEAR), dtype=np.float64) / 255
    if channels == 3:
        return (pixels if channels_last else pixels.transpose(2, 0, 1)).ravel()
    if as_is or min(height, width) < 8:  # too few pixels to tell mark from ground
        return pixels.ravel()
    if picture.size == (width, height):
        return (1 - pixels if np.median(pixels[_border(pixels)]) > 0.5 else pixels).ravel()
    ink = _ink(np.asarray(picture, dtype=np.float64) / 255)
    return (pixels if ink is None else _centred(ink, height, width)).ravel()


def picture_input(
    content: bytes, network: Network, *, pixels: tuple[float, float] | None = None, as_is: bool = False
) -> Array:
    """`picture_row` for a network's own input. `pixels` are the numbers for black and white.

    Unless the network knows its own, they are 0 and 1, or 0 and 255 if it begins by dividing by about 255 itself.
    """
    shape = tuple(network.input_shape)
    if len(shape) == 1:
        side = math.isqrt(shape[0])
        require(side > 1 and side**2 == shape[0], f"The network's {shape[0]} inputs are not a square picture.")
        shape = (side, side)
    require(len(shape) <= 3, f"The network's input of shape {shape} is not a picture.")
    first = next((layer for layer in network.layers if not isinstance(layer, Flatten | Reshape | Transpose)), None)
    channels_last = has_channels_last(network)
    black, white = (
        pixels or network.pixels or (0, 255 if isinstance(first, Scale) and np.max(np.abs(first.scale)) < 0.02 else 1)
    )
    return black + (white - black) * picture_row(content, shape, channels_last=channels_last, as_is=as_is)


def _decode(content: bytes, side: int) -> Image.Image:
    """Upright, opaque, and with its shorter side at most about `side`."""
    too_large = f"The picture has more than the limit of {MOST_PIXELS:,} pixels."
    try:
        with warnings.catch_warnings(action="ignore"):
            picture: Image.Image = Image.open(io.BytesIO(content), formats=_DECODERS)
            require(picture.width * picture.height <= MOST_PIXELS, too_large)
            picture.draft(None, (side, side))
            picture = ImageOps.exif_transpose(picture)
        if picture.mode.startswith("I"):  # 16 bits, which convert() would clip and not scale
            picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
        picture = picture.convert("RGBA").reduce(max(1, min(picture.size) // side))
    except Image.DecompressionBombError:
        raise KnobnetError(too_large) from None
    except (OSError, ValueError, SyntaxError, TypeError):
        raise KnobnetError("The picture is damaged, or is not PNG, JPEG, GIF, BMP, WebP, TIFF or PGM.") from None
    # What is transparent becomes the ground against which the rest shows.
    grey, alpha = np.asarray(picture.convert("LA"), dtype=np.float32).transpose(2, 0, 1)
    light = (grey * alpha).sum() > 200 * alpha.sum() and grey[alpha > 127].min(initial=255) > 127
    return Image.alpha_composite(Image.new("RGBA", picture.size, "black" if light else "white"), picture)


def _border(pixels: Array) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
    edge = np.ones(pixels.shape, dtype=bool)
    edge[1:-1, 1:-1] = False
    return edge


def _ink(grey: Array) -> Array | None:
    """How far each pixel stands out from the ground, from 0 to 1; None if there is no plain ground.

    Paper is never lit evenly, so the ground is a gently curved surface, fitted to the pixels that lie near it.
    """
    y, x = np.meshgrid(*(np.linspace(-1, 1, n) for n in grey.shape), indexing="ij")
    terms = np.stack([np.ones_like(x), x, y, x * y, x * x, y * y], axis=-1)
    border = _border(grey)
    away = grey - np.median(grey[border])
    for _ in range(3):
        near = np.abs(away) <= max(0.04, np.median(np.abs(away)))
        away = grey - terms @ np.linalg.lstsq(terms[near], grey[near])[0]
    ink = away if np.sum(away**3) > 0 else -away
    peak = ink.max()
    if peak < 0.06:
        return np.zeros_like(grey)
    if np.mean(np.abs(away[border]) < 0.2 * peak) < 0.75:
        return None
    return np.asarray(np.clip((ink / peak - 0.25) / 0.5, 0, 1))


def _centred(ink: Array, height: int, width: int) -> Array:
    """MNIST fits a digit into 20 of its 28 pixels, with its centre of mass in the middle. 8×8 digits fill theirs."""
    page = np.zeros((height, width))
    mark = Image.fromarray((255 * ink).astype(np.uint8))
    if mark.getbbox() is None:
        return page
    mark = mark.crop(mark.getbbox())
    scale = min(height / mark.height, width / mark.width) * (20 / 28 if min(height, width) > 8 else 1)
    size = max(1, round(mark.width * scale)), max(1, round(mark.height * scale))
    small = np.asarray(Image.fromarray(np.asarray(mark, dtype=np.float32)).resize(size, Image.Resampling.BOX))
    top, left = (
        int(np.clip(round(room / 2 - np.average(np.arange(len(mass)), weights=mass) - 0.01), 0, room - len(mass)))
        for room, mass in ((height, small.sum(axis=1)), (width, small.sum(axis=0)))
    )
    page[top : top + size[1], left : left + size[0]] = small / small.max()
    return page
