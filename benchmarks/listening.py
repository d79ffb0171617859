"""What the benchmarks of speaking and of voices share: a clip's sound, and who is heard when."""

import csv
import io
from pathlib import Path

from castmark.arrays import Floats
from castmark.media.audio import RATE, extract_audio, samples
from castmark.media.probe import probe

Turn = tuple[float, float, str]


def read_sound(video: Path) -> Floats:
    sound = io.BytesIO()
    extract_audio(video, probe(video), sound)
    return samples(sound.getvalue())


def excerpt(sound: Floats, start: float, end: float) -> Floats:
    return sound[round(start * RATE) : round(end * RATE)]


def read_turns(video: Path) -> list[Turn]:
    """From the `.rttm` or the `.speakers.tsv` beside the video; speakers in lower case."""
    if (rttm := video.with_suffix(".rttm")).exists():
        rows = [line.split() for line in rttm.read_text().splitlines()]
        return [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows]
    with video.with_suffix(".speakers.tsv").open() as file:
        return [
            (float(row["start"]), float(row["end"]), row["speaker"].casefold())
            for row in csv.DictReader(file, delimiter="\t")
        ]


def with_speakers(clips: Path) -> list[Path]:
    names = sorted(path.name.split(".")[0] for path in clips.glob("*.speakers.tsv"))
    return [clips / f"{name}.mp4" for name in names]
