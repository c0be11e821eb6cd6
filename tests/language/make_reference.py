"""Rewrites tiny.json with what transformers makes of the tiny model.

.venv-torch/bin/python -m tests.language.make_reference
"""

import json
import tempfile
from pathlib import Path

import torch
from transformers import GPT2LMHeadModel, PreTrainedTokenizerFast

from tests.language.tiny import WIDTH, write_hub_files

CASES = [
    ("Once upon a time", []),
    ("The keys to the cabinet", [(0, 1, 0), (3, 2, 2.5), (5, 11, -1)]),
    ("é", [(5, 0, 0)]),
]


def reference(folder, text, gains):
    model = GPT2LMHeadModel.from_pretrained(folder, attn_implementation="eager").eval()
    tokenizer, size = PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json")), WIDTH // 12
    for block, head, value in gains:
        model.transformer.h[block].attn.c_proj.weight[head * size : (head + 1) * size] *= value
    result = model(torch.tensor([tokenizer.encode(text)]), output_attentions=True, output_hidden_states=True)

    def likeliest(logits):
        best = logits.softmax(-1).topk(4)
        pairs = zip(best.indices.tolist(), best.values.tolist(), strict=True)
        return [[tokenizer.decode([token]), round(chance, 5)] for token, chance in pairs]

    return {
        "text": text,
        "gains": [{"block": block, "head": head, "value": value} for block, head, value in gains],
        "tokens": likeliest(result.logits[0, -1]),
        "after block 2": likeliest(model.lm_head(model.transformer.ln_f(result.hidden_states[3][0, -1]))),
        "last row of head 4, 7": [round(share, 4) for share in result.attentions[4][0, 7, -1].tolist()],
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
        cases = [reference(write_hub_files(Path(scratch)), *case) for case in CASES]
    Path(__file__).with_name("tiny.json").write_text(json.dumps(cases) + "\n")
