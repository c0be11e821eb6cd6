"""The pictures in a lesson: files in the lessons' folder, and nothing else."""

import io
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps

from knobnet_service.tasks.formats.pictures import MOST_PIXELS
from knobnet_shared.errors import KnobnetError

MOST_PHOTO_BYTES = 20 << 20
MOST_DRAWING_BYTES = 2 << 20  # these go to every phone as they are
_PHOTOS, _DRAWINGS = (".png", ".jpg", ".jpeg", ".webp"), (".gif", ".svg")
_SMALL_BYTES, _LONGEST_SIDE = 200_000, 1600


def find_picture(folder: Path, name: str) -> Path:
    """Raises a KnobnetError that says what is wrong with it."""
    suffix, about = Path(name).suffix.lower(), f"The picture {name[:80]!r}"
    outside = KnobnetError(f"{about} is not shown: pictures come only from the lessons' folder.")
    if ":" in name or name.startswith(("/", "\\")):  # before any look at it, which on Windows could go to a server
        raise outside
    if suffix not in _PHOTOS + _DRAWINGS:
        raise KnobnetError(f"{about} is not a PNG, JPEG, WebP, GIF or SVG file.")
    try:
        path = (folder / name).resolve()
        if not path.is_relative_to(folder.resolve()) or path.suffix.lower() != suffix:
            raise outside
        size = path.stat().st_size if path.is_file() else None
    except (OSError, ValueError, RuntimeError):
        size = None
    if size is None:
        raise KnobnetError(f"{about} is missing from the lessons' folder.")
    if size > (most := MOST_PHOTO_BYTES if suffix in _PHOTOS else MOST_DRAWING_BYTES):
        raise KnobnetError(f"{about} is larger than {most >> 20} MB.")
    return path


def read_picture(folder: Path, name: str) -> bytes:
    """A large photo is scaled down, since a whole class fetches it at once."""
    path = find_picture(folder, name)
    try:
        return _read(path, path.stat().st_mtime_ns)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise KnobnetError(f"The picture {name[:80]!r} is damaged, or has too many pixels.") from error


@lru_cache(maxsize=16)
def _read(path: Path, _changed_at: int) -> bytes:
    content = path.read_bytes()
    if path.suffix.lower() == ".svg":
        return content
    with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP", "GIF")) as picture:
        if picture.width * picture.height > MOST_PIXELS:
            raise ValueError("too many pixels")
        if len(content) <= _SMALL_BYTES or path.suffix.lower() in _DRAWINGS:
            return content
        picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        smaller = io.BytesIO()
        ImageOps.exif_transpose(picture).convert("RGBA").save(smaller, "WEBP", quality=85)
        return smaller.getvalue()
