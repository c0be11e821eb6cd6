"""The `language` benchmark's yardstick. For each line that it reads, it prints a pass's seconds and its top chance."""

import sys
import time

import torch
from safetensors.torch import load_file
from transformers import GPT2Config, GPT2LMHeadModel

if __name__ == "__main__":
    torch.set_num_threads(1)
    model, weights = GPT2LMHeadModel(GPT2Config(n_layer=6)).eval(), load_file(sys.argv[1])
    del weights["tokenizer.json"]
    model.transformer.load_state_dict(weights)
    tokens = torch.tensor([list(map(int, sys.argv[2:]))])
    with torch.inference_mode():
        for _ in sys.stdin:
            began = time.perf_counter()
            chances = model(tokens, use_cache=False, logits_to_keep=1).logits[0, -1].softmax(-1)
            print(time.perf_counter() - began, float(chances.max()), flush=True)
