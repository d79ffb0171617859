"""Finds people's names in text, with a BERT tagger."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

from castmark.perception.networks import blaming
from castmark.perception.runtime import Device, open_session, resolve_device

Span = tuple[int, int]

STEP_TOKENS = 128
"""Tagged in one run. Memory grows with the square of a run's length."""

CONTEXT_TOKENS = 24
"""Shown to the network on either side of them, so that a name on the edge is seen whole."""

BEGINS, CONTINUES = "B-PER", "I-PER"
LETTERS = r"[^\W\d_][\w\u0300-\u036f]*"
# The tokenizer splits O'Brien and Day-Lewis, and may tag only a part. A possessive is no part.
WORD = re.compile(rf"{LETTERS}(?:(?:-|['\u2019](?![sS]\b|ll\b|d\b)){LETTERS})*")
INSIDE_A_NAME = re.compile(r"[ \u00a0]+")
AFTER_AN_INITIAL = re.compile(r"\. ?")


class Tagger:
    def __init__(self, session: InferenceSession, tokenizer: Tokenizer, labels: list[str]) -> None:
        self._session = session
        self._tokenizer = tokenizer
        self._labels = labels
        self._first, self._last = tokenizer.encode("").ids
        # Running once makes a wrong file fail here, not in the middle of a title.
        self.find_people(["Ada"])

    def find_people(self, texts: Sequence[str]) -> list[list[Span]]:
        """For each text, where each name starts and ends. Ends are exclusive."""
        return [self._people(_without_shouting(text)) for text in texts]

    def _people(self, text: str) -> list[Span]:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        starts = (start for start, _ in encoding.offsets)
        labels = dict(zip(starts, self._tag(encoding.ids), strict=True))
        spans: list[Span] = []
        for word in WORD.finditer(text):
            label = labels.get(word.start())
            if label not in (BEGINS, CONTINUES):
                continue
            if spans and _goes_on(text, spans[-1], word.start(), label):
                spans[-1] = (spans[-1][0], word.end())
            else:
                spans.append(word.span())
        return spans

    def _tag(self, tokens: list[int]) -> Iterator[str]:
        """One text at a time: a CPU gains nothing from batches, and pays for their padding."""
        for start in range(0, len(tokens), STEP_TOKENS):
            before = min(start, CONTEXT_TOKENS)
            shown = tokens[start - before : start + STEP_TOKENS + CONTEXT_TOKENS]
            ids = np.array([[self._first, *shown, self._last]], np.int64)
            given = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            inputs = {wanted.name: given[wanted.name] for wanted in self._session.get_inputs()}
            best = self._session.run(None, inputs)[0][0, 1:-1].argmax(axis=1)
            yield from (self._labels[label] for label in best[before : before + STEP_TOKENS])


def load_tagger(folder: Path, device: Device) -> Tagger:
    resolved = resolve_device(device)
    with blaming(folder):
        names = json.loads((folder / "config.json").read_bytes())["id2label"]
        labels = [names[str(number)] for number in range(len(names))]
        if BEGINS not in labels:
            raise ValueError(f"it has no {BEGINS} label")
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        return Tagger(open_session(folder / "model.onnx", resolved), tokenizer, labels)


def _without_shouting(text: str) -> str:
    """The network is cased, and finds few names in capitals. Every letter keeps its place."""
    words = list(WORD.finditer(text))
    shouted = [False, *(word[0].isupper() for word in words), False]
    letters = list(text)
    for place, word in enumerate(words):
        # A lone word in capitals is an acronym, or initials.
        if shouted[place + 1] and (shouted[place] or shouted[place + 2] or text.isupper()):
            calm = word[0].title()
            letters[word.start() : word.end()] = calm if len(calm) == len(word[0]) else word[0]
    return "".join(letters)


def _goes_on(text: str, name: Span, start: int, label: str) -> bool:
    gap = text[name[1] : start]
    if re.search(r"(?<!\w)\w$", text[name[0] : name[1]]) and AFTER_AN_INITIAL.fullmatch(gap):
        return True
    return label == CONTINUES and bool(INSIDE_A_NAME.fullmatch(gap))
