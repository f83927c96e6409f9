"""Converts a Whisper checkpoint to CTranslate2's int8 format, without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer


def convert(source: Path, target: Path) -> None:
    shape = json.loads((source / "config.json").read_bytes())
    if shape.get("model_type") != "whisper":
        raise ValueError("it is not a Whisper model")
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    checkpoint = _Checkpoint(source / "model.safetensors")
    _fill_encoder(spec.encoder, checkpoint)
    _fill_decoder(spec.decoder, checkpoint)
    spec.register_vocabulary(_vocabulary(source / "tokenizer.json", shape["vocab_size"]))

    generation = json.loads((source / "generation_config.json").read_bytes())
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads") or [
        (shape["decoder_layers"] - 1, head) for head in range(shape["decoder_attention_heads"])
    ]
    spec.validate()
    spec.optimize()
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


class _Checkpoint:
    """Reads and quantises one tensor at a time, so that the whole model is never in memory as floats."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def tensor(self, name: str) -> NDArray[np.float32]:
        with safe_open(self._path, "numpy") as file:
            return np.asarray(file.get_tensor(f"model.{name}"), np.float32)

    def matrix(self, spec: Any, *names: str) -> None:
        weight = np.concatenate([self.tensor(f"{name}.weight") for name in names])
        largest = np.abs(weight).max(axis=1)
        spec.weight_scale = 127 / np.where(largest == 0, np.float32(127), largest)
        weight *= spec.weight_scale[:, None]
        spec.weight = np.rint(weight, out=weight).astype(np.int8)

    def linear(self, spec: Any, *names: str) -> None:
        """Fills a linear layer, fusing several names into one. Whisper's keys have no bias."""
        self.matrix(spec, *names)
        width = len(spec.weight) // len(names)
        spec.bias = np.concatenate(
            [np.zeros(width, np.float32) if name.endswith("k_proj") else self.tensor(f"{name}.bias") for name in names]
        )

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")


def _fill_encoder(spec: Any, checkpoint: _Checkpoint) -> None:
    for name, convolution in (("encoder.conv1", spec.conv1), ("encoder.conv2", spec.conv2)):
        convolution.weight, convolution.bias = checkpoint.tensor(f"{name}.weight"), checkpoint.tensor(f"{name}.bias")
    _fill_stack(spec, checkpoint, "encoder")


def _fill_decoder(spec: Any, checkpoint: _Checkpoint) -> None:
    checkpoint.matrix(spec.embeddings, "decoder.embed_tokens")
    spec.projection.weight, spec.projection.weight_scale = spec.embeddings.weight, spec.embeddings.weight_scale
    _fill_stack(spec, checkpoint, "decoder")
    for index, layer in enumerate(spec.layer):
        name = f"decoder.layers.{index}.encoder_attn"
        checkpoint.norm(layer.attention.layer_norm, f"{name}_layer_norm")
        checkpoint.linear(layer.attention.linear[0], f"{name}.q_proj")
        checkpoint.linear(layer.attention.linear[1], f"{name}.k_proj", f"{name}.v_proj")
        checkpoint.linear(layer.attention.linear[2], f"{name}.out_proj")


def _fill_stack(spec: Any, checkpoint: _Checkpoint, side: str) -> None:
    spec.position_encodings.encodings = checkpoint.tensor(f"{side}.embed_positions.weight")
    checkpoint.norm(spec.layer_norm, f"{side}.layer_norm")
    for index, layer in enumerate(spec.layer):
        name = f"{side}.layers.{index}"
        checkpoint.norm(layer.self_attention.layer_norm, f"{name}.self_attn_layer_norm")
        checkpoint.linear(layer.self_attention.linear[0], *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        checkpoint.linear(layer.self_attention.linear[1], f"{name}.self_attn.out_proj")
        checkpoint.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
        checkpoint.linear(layer.ffn.linear_0, f"{name}.fc1")
        checkpoint.linear(layer.ffn.linear_1, f"{name}.fc2")


def _vocabulary(tokenizer: Path, size: int) -> list[str]:
    ids = Tokenizer.from_file(str(tokenizer)).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    # Older tokenizers leave out the timestamps.
    return tokens + [f"<|{step * 0.02:.2f}|>" for step in range(size - len(tokens))]
