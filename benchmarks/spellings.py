"""How often different people's names merge, and how often a misheard name is found again.

A file of heard names that does not exist yet is made with ffmpeg's flite voices and Whisper.
"""

import argparse
import json
import random
import re
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from castmark.naming.candidates import Candidates
from castmark.naming.cast import CastMember
from castmark.naming.mentions import KnownNames
from castmark.naming.name_index import NameIndex
from castmark.naming.spelling import name_key

NOT_THE_NAME = re.compile(
    r"(?i)^(?:(?:bishop|capt|chief|col|dr|former|gen|gov|governor|hon|judge|lt|maj|major|mayor|"
    r"prof|professor|rep|rev|reverend|sen|senator|sergeant|sgt|sr)\b\.? )+|\(.*?\)|,(?! [js]r).*"
)
SPOKEN_NAMES, NAMES_A_CLIP = 240, 8


def print_merges(title: str, names: list[str]) -> None:
    names = list({name_key(name): name for name in names}.values())
    index = NameIndex(names)
    print(f"{title}: {len(names)} names")
    for way, find in (("spelling", index.spelt_like), ("sound", index.sounding_like)):
        pairs = [f"{name} = {other}" for name in names for other in find(name) if name < other]
        print(f"  by {way}, {len(pairs)} pairs: {'; '.join(pairs)}")


def hear(names: list[str], whisper: Path) -> Iterator[tuple[str, str]]:
    """Each name with what Whisper writes for it. A clip with a sentence missing is left out."""
    from faster_whisper import WhisperModel

    model = WhisperModel(str(whisper), compute_type="int8", cpu_threads=1)
    names = random.Random(1).sample(names, SPOKEN_NAMES)
    for clip, start in enumerate(range(0, len(names), NAMES_A_CLIP)):
        group, voice = names[start : start + NAMES_A_CLIP], ("rms", "slt")[clip % 2]
        text = " ".join(f"My name is {name}." for name in group)
        source = ["-f", "lavfi", "-i", f"flite=text='{text}':voice={voice}"]
        command = ["ffmpeg", "-v", "error", *source, "-ar", "16000", "-f", "f32le", "-"]
        sound = np.frombuffer(subprocess.check_output(command), np.float32)
        segments, _ = model.transcribe(sound, language="en", beam_size=1, temperature=0)
        heard = re.split("(?i)my name is", " ".join(segment.text for segment in segments))[1:]
        if len(heard) == len(group):
            yield from zip(group, (words.strip(" .,") for words in heard), strict=True)


def print_hearing(pairs: list[list[str]], names: list[str]) -> None:
    known = KnownNames(names)
    counts: Counter[str] = Counter()
    for name, heard in pairs:
        found = known.sounding_like(heard)
        spelt = "spelt right" if name_key(heard) == name_key(name) else "misspelt"
        outcome = "none" if not found else "found" if name_key(found) == name_key(name) else "wrong"
        counts[f"{spelt}, {outcome}"] += 1
    print(f"{len(pairs)} spoken names: {dict(sorted(counts.items()))}")


def print_speed(names: list[str]) -> None:
    chance = random.Random(0)
    words = [name.split() for name in names]
    mixed = [f"{chance.choice(words)[0]} {chance.choice(words)[-1]}" for _ in range(7000)]
    start = time.process_time()
    candidates = Candidates([CastMember(name) for name in mixed[:3000]])
    known = KnownNames(mixed[:3000])
    for written, heard in zip(mixed[3000:5000], mixed[5000:], strict=True):
        candidates.written(written)
        known.sounding_like(heard)
    print(f"3,000 cast names, 4,000 look-ups: {time.process_time() - start:.2f} CPU-seconds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder for each person")
    parser.add_argument("chyrons", type=Path, help="JSON lines, each with a name")
    parser.add_argument("--heard", type=Path, required=True, help="JSON pairs: name, as heard")
    parser.add_argument("--whisper", type=Path, required=True)
    options = parser.parse_args()
    people = sorted(folder.name.replace("_", " ") for folder in options.photos.iterdir())
    written = [json.loads(line)["name"] for line in options.chyrons.read_text().splitlines()]
    captioned = [NOT_THE_NAME.sub("", name).strip() for name in written]
    print_speed(people + captioned)
    print_merges("photos", people)
    print_merges("chyrons", captioned)
    print_merges("both", people + captioned)
    if not options.heard.exists():
        options.heard.write_text(json.dumps(list(hear(people, options.whisper))))
    print_hearing(json.loads(options.heard.read_text()), people + captioned)


if __name__ == "__main__":
    main()
