"""Measures what transcribing costs, and the words that it hears where none were said.

python -m benchmarks.speech CLIPS --models DIR [--tasks 30 48] [--engine whisperx]
"""

import argparse
import io
import resource
import time
from pathlib import Path
from typing import get_args

import numpy as np
import psutil
from faster_whisper import WhisperModel

from benchmarks.measuring import hardware
from benchmarks.sounds import WORDLESS
from castmark.arrays import Floats
from castmark.media.audio import RATE, extract_audio, samples
from castmark.media.probe import probe
from castmark.models.extras import locate_extra
from castmark.perception.speech.engines import Engine, Transcriber, load_transcriber
from castmark.perception.speech.transcribing import transcribe
from castmark.perception.speech.words import Word

TASK_SECONDS = 48.0
WORDLESS_SECONDS = 60
# The clips' sound and a wordless one take turns of this many seconds.
TURN = 8
TURNS = 12


def sound(path: Path) -> Floats:
    out = io.BytesIO()
    extract_audio(path, probe(path), out)
    return samples(out.getvalue())


def words_in(audio: Floats, transcriber: Transcriber, task: float = TASK_SECONDS) -> list[Word]:
    def read(start: float, end: float) -> Floats:
        return audio[round(start * RATE) : round(end * RATE)]

    duration = len(audio) / RATE
    return [
        word
        for start in np.arange(0, duration, task).tolist()
        for utterance in transcribe(read, start, min(start + task, duration), transcriber, None)
        for word in utterance.words
    ]


def in_turns(speech: Floats, wordless: Floats) -> Floats:
    turns = [part[: TURN * RATE] for part in np.array_split(speech, TURNS)]
    return np.concatenate([part for turn in turns for part in (turn, wordless)])


def report_cost(programme: Floats, transcriber: Transcriber, task: float) -> None:
    start = time.process_time()
    words = words_in(programme, transcriber, task)
    cost = (time.process_time() - start) / (len(programme) / RATE)
    print(f"tasks of {task:.0f} s: {cost:.3f} CPU-seconds a second, {len(words)} words")


def report_inventions(programme: Floats, transcriber: Transcriber, folder: Path) -> None:
    stock = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=1)
    for wordless in WORDLESS:
        alone = wordless(WORDLESS_SECONDS)
        segments, _ = stock.transcribe(alone, temperature=0.0)
        theirs = sum(len(segment.text.split()) for segment in segments)
        mixed = words_in(in_turns(programme, wordless(TURN)), transcriber)
        # A word that was cut off at a turn's edge may be placed just beyond it.
        strays = sum(
            TURN + 0.5 < (w.start + w.end) / 2 % (2 * TURN) < 2 * TURN - 0.5 for w in mixed
        )
        print(
            f"{wordless.__name__}: {len(words_in(alone, transcriber))} words in it alone "
            f"(Whisper with no voice activity: {theirs}); between speech, {strays} of {len(mixed)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="a folder of .mp4 files, heard as one programme")
    parser.add_argument("--models", type=Path)
    parser.add_argument("--engine", choices=get_args(Engine), default="faster-whisper")
    parser.add_argument("--tasks", type=float, nargs="+", default=[TASK_SECONDS], metavar="SECONDS")
    arguments = parser.parse_args()
    folder = locate_extra("speech", arguments.models).folder
    start = time.process_time()
    programme = np.concatenate([sound(path) for path in sorted(arguments.clips.glob("*.mp4"))])
    seconds = len(programme) / RATE
    print(f"{hardware()}; {seconds:.0f} s of sound")
    print(f"extracting: {(time.process_time() - start) / seconds:.4f} CPU-seconds a second")
    before = psutil.Process().memory_info().rss
    transcriber = load_transcriber(arguments.engine, folder, "cpu")
    for task in arguments.tasks:
        report_cost(programme, transcriber, task)
    held = psutil.Process().memory_info().rss - before
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 - before
    print(f"memory: {held / 1e6:.0f} MB between tasks, {peak / 1e6:.0f} MB at most")
    report_inventions(programme, transcriber, folder)


if __name__ == "__main__":
    main()
