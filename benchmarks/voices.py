"""How well voices are told apart: on read speech, a folder a speaker, and on clips' dialogue."""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
from faster_whisper import decode_audio
from faster_whisper.vad import VadOptions, get_speech_timestamps

from benchmarks.listening import excerpt, read_sound, read_turns, with_speakers
from benchmarks.measuring import hardware
from castmark.arrays import Floats, unit
from castmark.media.audio import RATE
from castmark.models.extras import locate_extra
from castmark.perception.speaking.records import SAME_VOICE
from castmark.perception.voices import VoiceEmbedder, load_voices

Utterance = tuple[str, Floats]
"""A speaker, and their sound or its embedding."""
Trial = tuple[bool, float]
"""Whether the speaker is the same, and the cosine."""

LENGTHS = {"1.5 s": 1.5, "3 s": 3.0, "whole": np.inf}
COSINES = (0.3, 0.4, 0.5, 0.6)
SAME_PERCENTILES, DIFFERENT_PERCENTILES = (1, 5, 50, 95), (50, 95, 99, 100)


def read_speech(folder: Path) -> list[Utterance]:
    return [(p.parent.name, decode_audio(str(p))) for p in sorted(folder.glob("*/*.flac"))]


def read_dialogue(clips: Path) -> Iterator[Utterance]:
    """Each turn's voiced parts: the rest is mostly an audience's laughter."""
    options = VadOptions(min_silence_duration_ms=300, speech_pad_ms=50)
    for video in with_speakers(clips):
        sound = read_sound(video)
        for start, end, speaker in read_turns(video):
            turn = excerpt(sound, start, end)
            parts = [turn[p["start"] : p["end"]] for p in get_speech_timestamps(turn, options)]
            yield speaker, np.concatenate([turn[:0], *parts])


def embed(voices: VoiceEmbedder, sounds: Iterable[Utterance], seconds: float) -> list[Utterance]:
    """The middle `seconds` of each. What is too short to embed is left out."""
    embeddings = []
    for speaker, sound in sounds:
        spare = int(max(0, len(sound) - seconds * RATE) / 2)
        if (embedding := voices.embed(sound[spare : len(sound) - spare])) is not None:
            embeddings.append((speaker, embedding))
    return embeddings


def pairs(embeddings: list[Utterance]) -> list[Trial]:
    return [(a == b, float(x @ y)) for (a, x), (b, y) in combinations(embeddings, 2)]


def against_means(embeddings: list[Utterance], wholes: list[Utterance]) -> Iterator[Trial]:
    """Each against each speaker's mean of two or more whole utterances, never counting itself."""
    for index, ((speaker, embedding), _) in enumerate(zip(embeddings, wholes, strict=True)):
        others = defaultdict(list)
        for other, whole in wholes[:index] + wholes[index + 1 :]:
            others[other].append(whole)
        for other, found in others.items():
            if len(found) > 1:
                yield speaker == other, float(embedding @ unit(np.sum(found, axis=0)))


def print_row(label: str, trials: Iterable[Trial]) -> None:
    labels, cosines = np.array(list(trials)).T
    same, different = cosines[labels == 1], cosines[labels == 0]

    def errors(bar: float) -> tuple[float, float]:
        return float((different >= bar).mean()), float((same < bar).mean())

    cells = [
        label,
        f"{len(same)} / {len(different)}",
        f"{min(max(errors(bar)) for bar in cosines):.1%}",
        *("{:.1%} / {:.1%}".format(*errors(bar)) for bar in sorted({*COSINES, SAME_VOICE})),
        " ".join(f"{x:.2f}" for x in np.percentile(same, SAME_PERCENTILES)),
        " ".join(f"{x:.2f}" for x in np.percentile(different, DIFFERENT_PERCENTILES)),
    ]
    print("|", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--models", type=Path, required=True)
    options = parser.parse_args()
    voices = load_voices(locate_extra("voice", options.models).folder, "cpu")
    print(
        "| trials | same / different | equal error rate | false accepts / false rejects at each of "
        f"{sorted({*COSINES, SAME_VOICE})} | same, percentiles {SAME_PERCENTILES} "
        f"| different, percentiles {DIFFERENT_PERCENTILES} |"
    )
    speech = read_speech(options.speech)
    for name, sounds in (("read", speech), ("dialogue", list(read_dialogue(options.clips)))):
        found = {label: embed(voices, sounds, seconds) for label, seconds in LENGTHS.items()}
        for label, embeddings in found.items():
            print_row(f"{name}, {label}, in pairs", pairs(embeddings))
        for label, embeddings in found.items():
            print_row(f"{name}, {label}, against means", against_means(embeddings, found["whole"]))
    began, sample = time.process_time(), speech[:: max(1, len(speech) // 8)]
    embed(voices, sample, np.inf)
    cost = (time.process_time() - began) * RATE / sum(len(sound) for _, sound in sample)
    print(f"{cost:.3f} CPU-seconds a second of speech; {hardware()}")


if __name__ == "__main__":
    main()
