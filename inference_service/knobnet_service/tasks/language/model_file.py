"""The model on disk: one file in the data folder's models/, named by its content, and mapped into memory to be used.

It is a safetensors file, with the tokenizer's JSON as one more tensor. The hub's own file is of no use for mapping,
since its numbers begin at an odd address, which makes numpy copy them for every product.
"""

import filecmp
import hashlib
import json
import mmap
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from knobnet_service.network import Array, Shape
from knobnet_service.tasks.language import gpt
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import move, sync_folder

BLOCKS, HEADS = 6, 12
MOST_TOKENS = 256  # in a text
MOST_WRITTEN = 40  # tokens in a continuation
HUB_FILES = CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"

_NAMES = "language-1-*.safetensors"  # the format's version, and a hash of the content
_MOST_HEADER_BYTES = 1 << 20
_MOST_JSON_BYTES = 32 << 20
_ALIGNMENT = 64
_PARTS = ("ln_1", "attn.c_attn", "attn.c_proj", "ln_2", "mlp.c_fc", "mlp.c_proj")  # as in gpt.Block
_FORM = {"model_type": "gpt2", "n_layer": BLOCKS, "n_head": HEADS}
_USUAL = {  # what gpt.py takes for granted, and a config may leave out
    "activation_function": "gelu_new",
    "layer_norm_epsilon": 1e-5,
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
    "tie_word_embeddings": True,
}
_TYPES = {"F32": "<f4", "F16": "<f2", "U8": "u1"}
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


def present(models: Path) -> Path | None:
    """The model that was fetched last."""
    return max(filter(is_whole, models.glob(_NAMES)), key=lambda path: path.stat().st_mtime_ns, default=None)


def is_whole(path: Path) -> bool:
    try:
        status = path.stat()
    except OSError:
        return False
    return _is_whole(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=16)
def _is_whole(path: Path, *size_and_time: int) -> bool:
    try:
        return TOKENIZER in _map(path)
    except (KnobnetError, OSError):
        return False


def load(path: Path) -> tuple[gpt.Model, str]:
    """The model, whose arrays are views of the file, and its tokenizer's JSON."""
    tensors = _map(path)

    def weights(name: str) -> gpt.Weights:
        return gpt.Weights(tensors[f"{name}.weight"], tensors[f"{name}.bias"])

    blocks = [gpt.Block(*(weights(f"h.{block}.{part}") for part in _PARTS)) for block in range(BLOCKS)]
    model = gpt.Model(tensors["wte.weight"], tensors["wpe.weight"], blocks, weights("ln_f"))
    return model, tensors[TOKENIZER].tobytes().decode()


def install(source: Path, models: Path, scratch: Path, progress: Callable[[int, int], None]) -> None:
    """Check the hub's three files in `source`, and make the model of them. It appears whole, or not at all."""
    if missing := [name for name in HUB_FILES if not (source / name).is_file()]:
        raise KnobnetError(f"{source} has no {' and no '.join(missing)}. It needs {', '.join(HUB_FILES)}.")
    shapes = _shapes(_read_config(source / CONFIG))
    given = {name.removeprefix("transformer."): tensor for name, tensor in _map(source / WEIGHTS).items()}
    for name, shape in shapes.items():
        if name not in given or given[name].shape != shape or given[name].dtype.kind != "f":
            raise KnobnetError(f"{WEIGHTS} does not fit {CONFIG}: it has no numbers {name} of shape {list(shape)}.")
    tokenizer = _read_tokenizer(source / TOKENIZER, len(given["wte.weight"]))
    digest, draft, done = hashlib.sha256(), scratch / "draft", 0
    total = 4 * sum(map(prod, shapes.values())) + len(tokenizer)
    with draft.open("wb") as file:
        file.write(_header(shapes, len(tokenizer)))
        for piece in _pieces({name: given[name] for name in shapes}, tokenizer):
            digest.update(piece)
            progress(done := done + file.write(piece), total)
        file.flush()
        os.fsync(file.fileno())
    path = models / _NAMES.replace("*", digest.hexdigest()[:16])
    if path.exists() and filecmp.cmp(draft, path, shallow=False):
        path.touch()  # Windows would not replace it while it is mapped
    else:
        move(draft, path)
    sync_folder(models)
    remove_others(path)


def remove_others(path: Path) -> None:
    for other in set(path.parent.glob(_NAMES)) - {path}:
        with suppress(OSError):  # Windows keeps a file that is mapped, so the next start tries again
            other.unlink()


def _map(path: Path) -> dict[str, Array]:
    """The tensors of a safetensors file. Its library would copy each of them."""
    try:
        with path.open("rb") as file:
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        length = int.from_bytes(content[:8], "little")
        if length > _MOST_HEADER_BYTES:
            raise ValueError
        header, start = json.loads(content[8 : 8 + length]), 8 + length
        return {
            name: np.ndarray(entry["shape"], _TYPES[entry["dtype"]], content, start + entry["data_offsets"][0])
            for name, entry in header.items()
            if name != "__metadata__" and entry["dtype"] in _TYPES
        }
    except _MALFORMED:
        raise KnobnetError(f"{path.name} is cut short, damaged, or not a safetensors file.", "damaged") from None


def _read_small(path: Path) -> bytes:
    if path.stat().st_size > _MOST_JSON_BYTES:
        raise KnobnetError(f"{path.name} is larger than {_MOST_JSON_BYTES >> 20} MB.")
    return path.read_bytes()


def _read_config(path: Path) -> dict[str, Any]:
    try:
        config: dict[str, Any] = _USUAL | json.loads(_read_small(path))
        for key, wanted in (_FORM | _USUAL).items():
            if config.get(key) != wanted:
                found = str(config.get(key))[:40]
                raise KnobnetError(f"That is not distilgpt2: {key} in {CONFIG} is {found}, not {wanted}.")
        if config["n_embd"] % HEADS or config["n_positions"] < MOST_TOKENS + MOST_WRITTEN or config["vocab_size"] < 9:
            raise KnobnetError(f"That is not distilgpt2: the sizes in {CONFIG} do not fit.")
    except _MALFORMED:
        raise KnobnetError(f"{CONFIG} is damaged, or not that of a language model.", "damaged") from None
    return config


def _read_tokenizer(path: Path, vocabulary: int) -> bytes:
    from tokenizers import Tokenizer  # the service's own process never needs it

    content = _read_small(path)
    try:
        known = Tokenizer.from_str(content.decode()).compile().get_vocab_size()
    except Exception:  # the library raises nothing narrower
        raise KnobnetError(f"{TOKENIZER} is damaged, or not a tokenizer.", "damaged") from None
    if known != vocabulary:
        raise KnobnetError(f"{TOKENIZER} is another model's: it has {known:,} tokens, not {vocabulary:,}.")
    return content


def _shapes(config: dict[str, Any]) -> dict[str, Shape]:
    width = config["n_embd"]
    matrices = [(width,), (width, 3 * width), (width, width), (width,), (width, 4 * width), (4 * width, width)]
    layers = {f"h.{block}.{part}": each for block in range(BLOCKS) for part, each in zip(_PARTS, matrices, strict=True)}
    shapes: dict[str, Shape] = {"wte.weight": (config["vocab_size"], width)}
    shapes["wpe.weight"] = config["n_positions"], width
    for name, shape in (layers | {"ln_f": (width,)}).items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[-1:]}
    return shapes


def _header(shapes: dict[str, Shape], tokenizer_bytes: int) -> bytes:
    entries, end = {}, 0
    for name, shape in (shapes | {TOKENIZER: (tokenizer_bytes,)}).items():
        kind, size = ("U8", 1) if name == TOKENIZER else ("F32", 4)
        entries[name] = {"dtype": kind, "shape": shape, "data_offsets": [end, end := end + size * prod(shape)]}
    text = json.dumps(entries).encode()
    text += b" " * (-(8 + len(text)) % _ALIGNMENT)
    return len(text).to_bytes(8, "little") + text


def _pieces(tensors: dict[str, Array], tokenizer: bytes) -> Iterator[bytes]:
    for name, tensor in tensors.items():
        for piece in np.array_split(tensor.ravel(), 1 + tensor.size // 1_000_000):
            if not np.isfinite(piece := piece.astype("<f4")).all():
                raise KnobnetError(f"{WEIGHTS} is damaged: {name} holds numbers that are not finite.", "damaged")
            yield piece.tobytes()
    yield tokenizer
