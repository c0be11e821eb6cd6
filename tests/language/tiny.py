"""A random model of distilgpt2's form, in the hub's three files. It needs only numpy and safetensors."""

import json

import numpy as np
from safetensors.numpy import save_file

WIDTH = 24
WORDS = [" time", " qu", " are", " the", " to", " five", " Thursday"]  # each is one token


def _tokenizer():
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    letters = {byte: chr(byte) for byte in printable} | {byte: chr(256 + at) for at, byte in enumerate(others)}
    spelt = ["".join(map(letters.get, word.encode())) for word in WORDS]
    merges = list(dict.fromkeys((word[:end], word[end]) for word in spelt for end in range(1, len(word))))
    tokens = [*letters.values(), *map("".join, merges), "<|endoftext|>"]
    flags = {"special": True, "single_word": False, "lstrip": False, "rstrip": False, "normalized": True}
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    vocabulary = {token: number for number, token in enumerate(tokens)}
    return {
        "version": "1.0",
        "added_tokens": [{"id": len(tokens) - 1, "content": tokens[-1], **flags}],
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": {"type": "BPE", "vocab": vocabulary, "merges": list(map(" ".join, merges))},
    }


def write_hub_files(folder, seed=0):
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer, rng = _tokenizer(), np.random.RandomState(seed)  # the old generator's numbers never change
    vocabulary = len(tokenizer["model"]["vocab"])
    config = {"model_type": "gpt2", "n_layer": 6, "n_head": 12, "n_embd": WIDTH, "n_positions": 300}
    config["vocab_size"] = vocabulary
    shapes = {"wte.weight": (vocabulary, WIDTH), "wpe.weight": (300, WIDTH)}
    sizes = {"attn.c_attn": (1, 3), "attn.c_proj": (1, 1), "mlp.c_fc": (1, 4), "mlp.c_proj": (4, 1)}
    for block in range(6):
        for part, (rows, columns) in sizes.items():
            shapes[f"h.{block}.{part}.weight"] = rows * WIDTH, columns * WIDTH
            shapes[f"h.{block}.{part}.bias"] = (columns * WIDTH,)
    tensors = {name: rng.normal(0, 0.5 if name[0] == "w" else 0.2, shape) for name, shape in shapes.items()}
    for norm in ["ln_f", *(f"h.{block}.ln_{which}" for block in range(6) for which in (1, 2))]:
        tensors |= {f"{norm}.weight": rng.normal(1, 0.2, WIDTH), f"{norm}.bias": rng.normal(0, 0.2, WIDTH)}
    named = {f"transformer.{name}": tensor.astype(np.float32) for name, tensor in tensors.items()}
    save_file(named, folder / "model.safetensors", {"format": "pt"})
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder
