"""A real chat model that two cores can run: SmolLM2-135M-Instruct (Hugging Face, Apache-2.0), as llama.cpp reads it.

`python -m tests.support.model.small_model` downloads and converts it ahead of the tests.
"""

import json
import os
import struct
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download
from safetensors import deserialize

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "weekloop-tests"

# The numbers and names that the GGUF format, version 3, gives to things.
ALIGNMENT = 32
INT32, UINT32, FLOAT32, BOOL, STRING, ARRAY = 5, 4, 6, 7, 8, 9
NORMAL_TOKEN, CONTROL_TOKEN = 1, 3
FULL_TENSOR, Q8_TENSOR = 0, 8
TENSOR_NAMES = {
    "model.embed_tokens": "token_embd",
    "model.norm": "output_norm",
    "model.layers": "blk",
    "input_layernorm": "attn_norm",
    "post_attention_layernorm": "ffn_norm",
    "self_attn.o_proj": "attn_output",
    **{f"self_attn.{part}_proj": f"attn_{part}" for part in "qkv"},
    **{f"mlp.{part}_proj": f"ffn_{part}" for part in ("gate", "up", "down")},
}


def gguf_file():
    path = CACHE / "smollm2-135m-q8.gguf"
    if not path.exists():
        source = Path(snapshot_download(NAME, allow_patterns=["config.json", "tokenizer*.json", "model.safetensors"]))
        config = _json(source / "config.json")
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{os.getpid()}")
        _write(unfinished, _architecture(config) | _vocabulary(source, config), _tensors(source, config))
        unfinished.replace(path)
    return path


def _json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def _architecture(config):
    return {
        "general.architecture": "llama",
        "llama.block_count": config["num_hidden_layers"],
        "llama.context_length": config["max_position_embeddings"],
        "llama.embedding_length": config["hidden_size"],
        "llama.feed_forward_length": config["intermediate_size"],
        "llama.attention.head_count": config["num_attention_heads"],
        "llama.attention.head_count_kv": config["num_key_value_heads"],
        "llama.attention.layer_norm_rms_epsilon": config["rms_norm_eps"],
        "llama.rope.freq_base": float(config["rope_theta"]),
    }


def _vocabulary(source, config):
    tokenizer = _json(source / "tokenizer.json")
    numbers, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(numbers, key=numbers.get)
    return {
        "tokenizer.ggml.model": "gpt2",
        "tokenizer.ggml.pre": "smollm",
        "tokenizer.ggml.tokens": tokens,
        "tokenizer.ggml.token_type": [CONTROL_TOKEN if token in special else NORMAL_TOKEN for token in tokens],
        "tokenizer.ggml.merges": [merge if isinstance(merge, str) else " ".join(merge) for merge in merges],
        "tokenizer.ggml.bos_token_id": config["bos_token_id"],
        "tokenizer.ggml.eos_token_id": config["eos_token_id"],
        "tokenizer.ggml.add_bos_token": False,
        "tokenizer.chat_template": _json(source / "tokenizer_config.json")["chat_template"],
    }


def _tensors(source, config):
    head = config["hidden_size"] // config["num_attention_heads"]
    for name, stored in deserialize((source / "model.safetensors").read_bytes()):
        assert stored["dtype"] == "BF16"  # the upper half of a float32
        values = (np.frombuffer(stored["data"], "<u2").astype("<u4") << 16).view("<f4").reshape(stored["shape"])
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # Rotary pairs are a head's two halves at Hugging Face, and neighbouring rows in llama.cpp.
            values = values[np.arange(len(values)).reshape(-1, 2, head // 2).transpose(0, 2, 1).ravel()]
        for theirs, ours in TENSOR_NAMES.items():
            name = name.replace(theirs, ours)
        yield name, values


def _stored(values):
    """A tensor's type and bytes. A matrix goes in blocks of 32 bytes with one scale each."""
    if values.ndim == 1:
        return FULL_TENSOR, values.tobytes()
    blocks = values.reshape(-1, 32)
    scales = np.maximum(np.abs(blocks).max(axis=1, keepdims=True), 1e-6) / 127
    return Q8_TENSOR, np.hstack([scales.astype("<f2").view("i1"), np.rint(blocks / scales).astype("i1")]).tobytes()


def _write(path, facts, tensors):
    places, blocks, offset = [], [], 0
    for name, values in tensors:
        kind, block = _stored(values)
        places.append(
            _string(name) + struct.pack(f"<I{values.ndim}QIQ", values.ndim, *values.shape[::-1], kind, offset)
        )
        blocks.append(block)
        offset += len(block) + -len(block) % ALIGNMENT
    head = [b"GGUF", struct.pack("<IQQ", 3, len(blocks), len(facts))]
    head += [_string(key) + _typed(value) for key, value in facts.items()]
    with path.open("wb") as file:
        for block in (b"".join(head + places), *blocks):
            file.write(block)
            file.write(bytes(-len(block) % ALIGNMENT))


def _string(text):
    return struct.pack("<Q", len(text.encode())) + text.encode()


def _typed(value):
    match value:
        case str():
            return struct.pack("<I", STRING) + _string(value)
        case bool():
            return struct.pack("<I?", BOOL, value)
        case int():
            return struct.pack("<II", UINT32, value)
        case float():
            return struct.pack("<If", FLOAT32, value)
        case [str(), *_]:
            return struct.pack("<IIQ", ARRAY, STRING, len(value)) + b"".join(map(_string, value))
    return struct.pack(f"<IIQ{len(value)}i", ARRAY, INT32, len(value), *value)


if __name__ == "__main__":
    print(gguf_file())
