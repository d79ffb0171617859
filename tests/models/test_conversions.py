"""The converted networks against values recorded from the originals, which ran in torch."""

import json

import numpy as np
import pytest
from tokenizers import Tokenizer

from castmark.models.extras import locate_extra
from castmark.models.hashes import file_hash
from castmark.perception.runtime import onnxruntime

# The first values of CAM++'s embedding of `spectrum(frames)`. A segment is 200 frames long.
VOICES = {
    60: [-0.9482, -0.3259, 0.8834, -0.6901],
    200: [-0.8871, -0.4391, 1.1358, -0.671],
    201: [-0.8587, -0.4427, 1.0809, -0.5818],
    533: [-0.5938, -0.4206, 0.617, -0.6332],
}
# The float model's tags, without [CLS] and [SEP].
TAGS = {
    "Thank you, Peter.": "O O O B-PER O",
    "Whitney Houston never lived in Houston.": "B-PER I-PER O O O B-LOC O",
    "Ford recalled two million trucks, says Maria Gonzalez in Detroit.": (
        "B-ORG O O O O O O B-PER I-PER O B-LOC O"
    ),
}
# What ct2-transformers-converter --quantization float16 writes for openai/whisper-base.
WHISPER_SHA256 = "905e5bf8336bcc625ba4e33498d675a4b935504118c594d868c36e91a60c1a57"


def spectrum(frames):
    return 3 * np.sin(np.arange(frames * 80) ** 1.5).reshape(1, frames, 80).astype(np.float32)


def session(folder):
    return onnxruntime.InferenceSession(folder / "model.onnx", providers=["CPUExecutionProvider"])


def test_voices_of_any_length_and_in_any_batch_match_the_original(models):
    network = session(locate_extra("voice", models).folder)
    for frames, expected in VOICES.items():
        [embeddings] = network.run(None, {"x": np.vstack([spectrum(frames), -spectrum(frames)])})
        assert embeddings.shape == (2, 192)
        assert embeddings[0, :4] == pytest.approx(expected, abs=1e-3)


def test_tags_in_a_padded_batch_match_the_original(models):
    folder = locate_extra("names", models).folder
    labels = json.loads((folder / "config.json").read_bytes())["id2label"]
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_padding()
    texts = tokenizer.encode_batch(list(TAGS))
    ids, mask = np.array([(text.ids, text.attention_mask) for text in texts]).swapaxes(0, 1)
    [logits] = session(folder).run(["logits"], {"input_ids": ids, "attention_mask": mask})
    found = [row[:length][1:-1] for row, length in zip(logits.argmax(-1), mask.sum(1), strict=True)]
    assert [" ".join(labels[str(tag)] for tag in row) for row in found] == list(TAGS.values())


def test_whisper_has_the_bytes_that_ctranslate2s_own_converter_writes(models):
    assert file_hash(locate_extra("speech", models).folder / "model.bin") == WHISPER_SHA256
