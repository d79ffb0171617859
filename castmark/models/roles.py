"""The models beside the face pack: what each one's folder holds, and where the default is from."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from castmark.models.origin import HubFile, Origin

Role = Literal["speech", "names", "voice"]


def copy(published: dict[str, Path], folder: Path) -> None:
    for name, path in published.items():
        shutil.copyfile(path, folder / name)


def convert_bert(published: dict[str, Path], folder: Path) -> None:
    from castmark.models import bert  # imports numpy and onnx, for a step that is run once

    bert.convert(published, folder)


@dataclass(frozen=True)
class Extra:
    kind: str
    needs: tuple[str, ...]
    """Patterns that must each match a file in its folder."""
    origin: Origin
    prepare: Callable[[dict[str, Path], Path], None] = copy
    """Fills a folder from the origin's files."""
    edition: int = 1
    """Raise it when `prepare` comes to write other bytes, so that cached copies are made anew."""


def pinned(repository: str, revision: str, hashes: dict[str, str]) -> dict[str, HubFile]:
    return {path: HubFile(repository, path, sha256, revision) for path, sha256 in hashes.items()}


WHISPER_BASE = pinned(
    "Systran/faster-whisper-base",
    "ebe41f70d5b6dfa9166e2c581c45c9c0cfc57b66",
    {
        "model.bin": "d01c3014881c9c6f3133c182f3d2887eb6ca1c789a7538c5c007196857a0a6a9",
        "config.json": "56a6d8110d311f19c8f0471e562832c7527f146b567275bfca59fcf7c184da9a",
        "tokenizer.json": "fb7b63191e9bb045082c79fd742a3106a12c99513ab30df4a0d47fa6cb6fd0ab",
        "vocabulary.txt": "34ce3fe1c5041027b3f8d42912270993f986dbc4bb34cf27f951e34a1e453913",
    },
)
BERT_NER = pinned(
    "dslim/bert-base-NER",
    "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
    {
        "model.safetensors": "b04492186cfb45a64908487a17a9f8d6ddec3a403ef39db5bca688f0fa702a34",
        "config.json": "a5dc77a0d60dadf5645103017f3c7b8ece4ef1b450bc1ea68e17da1d3ae7e515",
        "vocab.txt": "eeaa9875b23b04b4c54ef759d03db9d1ba1554838f8fb26c5d96fa551df93d02",
    },
)
CAM_PLUS_PLUS = HubFile(
    "csukuangfj/speaker-embedding-models",
    "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
    "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2",
    "0743f301363dec56491a490f6d6cbc9d67f9a3bf",
)

EXTRAS: dict[Role, Extra] = {
    "speech": Extra(
        "a Whisper in CTranslate2's format",
        # Without tokenizer.json, faster-whisper would ask the hub for one.
        ("model.bin", "config.json", "tokenizer.json", "vocabulary.*"),
        Origin(WHISPER_BASE, "Whisper's weights are licensed: MIT.", skip="speech"),
    ),
    "names": Extra(
        "an ONNX tagger of names",
        ("model.onnx", "tokenizer.json", "config.json"),
        Origin(BERT_NER, "bert-base-NER's weights are licensed: MIT.", skip="speech,text"),
        convert_bert,
    ),
    "voice": Extra(
        "an ONNX export of CAM++",
        ("model.onnx",),
        Origin(
            {"model.onnx": CAM_PLUS_PLUS}, "CAM++'s weights are licensed: Apache-2.0.", skip="voice"
        ),
    ),
}
