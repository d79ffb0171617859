"""Turns OpenAI's Whisper weights into a CTranslate2 folder, without torch."""

import json
import shutil

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer


def convert(published, folder):
    config, generation = (
        json.loads(published[name].read_bytes())
        for name in ("config.json", "generation_config.json")
    )
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _set_weights(spec, load_file(published["model.safetensors"]))
    tokenizer = Tokenizer.from_file(str(published["tokenizer.json"]))
    spec.register_vocabulary([tokenizer.id_to_token(i) for i in range(config["vocab_size"])])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="float16")  # as Systran's conversions are
    spec.save(str(folder))
    shutil.copyfile(published["tokenizer.json"], folder / "tokenizer.json")


def _set_weights(spec, weights):
    def linear(target, *names):
        matrices = [weights[f"{name}.weight"] for name in names]
        # Keys have no bias.
        biases = [weights.get(f"{n}.bias", np.zeros(len(matrices[0]), np.float32)) for n in names]
        target.weight, target.bias = np.concatenate(matrices), np.concatenate(biases)

    def norm(target, name):
        target.gamma, target.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(target, name, *fused):
        norm(target.layer_norm, f"{name}_layer_norm")
        for projection, parts in zip(target.linear, (*fused, ["out"]), strict=True):
            linear(projection, *(f"{name}.{part}_proj" for part in parts))

    for half, prefix in (spec.encoder, "model.encoder"), (spec.decoder, "model.decoder"):
        half.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
        norm(half.layer_norm, f"{prefix}.layer_norm")
        for index, layer in enumerate(half.layer):
            name = f"{prefix}.layers.{index}"
            attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if half is spec.decoder:
                attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(spec.encoder.conv1, "model.encoder.conv1")
    linear(spec.encoder.conv2, "model.encoder.conv2")
    tokens = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = tokens
