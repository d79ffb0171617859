"""Composes a two-part programme, its cast list and its search results from labelled photos.

The photos are Labeled Faces in the Wild's: a folder for each person, the face in the middle.
No photo is both shown and among the results. It needs `piper-tts`, for the narrator.

famous        32 of 100 results are of them; shown, and never named
less famous   1 of 20 results is of them; captioned, or named by the narrator, in the first part
namesake      captioned; one result is of them, and 32 are of a famous person who is not shown
talked about  has results, and is named by the narrator over a stranger's face
distractors   the rest of the cast list, with one result each
"""

import argparse
import csv
import random
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from examples.make_sample import VOICE_RATE, load_voice

SIZE, RATE, SHOT_SECONDS = (640, 360), 8, 3
PHOTO_SIDE, PHOTO_AT = 330, (155, 0)
FACE = (0.39, 0.24, 0.61, 0.72)
MANY, FAME, DISTRACTORS = 40, 32, 700


@dataclass(frozen=True)
class Shot:
    photo: Path
    who: str
    caption: str = ""
    words: str = ""


def name_of(photos: Sequence[Path]) -> str:
    return photos[0].parent.name.replace("_", " ")


def plan(folder: Path, seed: int) -> tuple[list[list[Shot]], dict[str, list[Path]]]:
    """The shots of each part, and each name's results."""
    chance = random.Random(seed)
    people = [sorted(person.glob("*.jpg")) for person in sorted(folder.iterdir())]
    chance.shuffle(people)
    many = [photos for photos in people if len(photos) >= MANY]
    few = [photos for photos in people if 4 <= len(photos) < MANY]
    once = [photos for photos in people if len(photos) < 4]
    noise = [photos[0] for photos in once]
    parts: list[list[Shot]] = [[], []]
    results: dict[str, list[Path]] = {}

    def search(name: str, right: list[Path], count: int) -> None:
        results[name] = chance.sample(right + chance.sample(noise, count - len(right)), count)

    for photos in many[2:]:
        search(name_of(photos), photos[:FAME], 100)
        for number, photo in enumerate(photos[FAME:][:6]):
            parts[number % 2].append(Shot(photo, name_of(photos)))
    for number, photos in enumerate(few[:18]):
        name, spoken = name_of(photos), number % 2 and number >= 2
        search(name, photos[:1], 20)
        if number < 2:
            results[name] += many[number][:FAME]
        words = f"And here is {name}." if spoken else ""
        parts[0] += [Shot(photos[1], name, "" if spoken else name, words), Shot(photos[2], name)]
        parts[1].append(Shot(photos[3], name))
    for number, (absent, stranger) in enumerate(zip(few[18:26], few[26:34], strict=True)):
        search(name_of(absent), absent, 20)
        words = f"We asked about {name_of(absent)}."
        parts[number % 2] += [
            Shot(stranger[0], f"p{number}", "", words),
            Shot(stranger[1], f"p{number}"),
        ]
    for photos in [*few[34:], *once][:DISTRACTORS]:
        results[name_of(photos)] = photos[:1]
    for part in parts:
        chance.shuffle(part)
    return parts, results


def draw(shot: Shot, number: int) -> Image.Image:
    frame = Image.new("RGB", SIZE, [(30, 50, 90), (150, 140, 120), (90, 40, 40)][number % 3])
    frame.paste(Image.open(shot.photo).resize((PHOTO_SIDE, PHOTO_SIDE)), PHOTO_AT)
    if shot.caption:
        pen = ImageDraw.Draw(frame)
        pen.rectangle((40, 280, 440, 338), "white")
        pen.text((52, 284), shot.caption, "black", ImageFont.load_default(26))
        pen.text((52, 315), "Our guest tonight", "black", ImageFont.load_default(16))
    return frame


def write_part(path: Path, shots: Sequence[Shot]) -> None:
    voice = load_voice()
    with av.open(path, "w") as output:
        video = output.add_stream("libx264", RATE, width=SIZE[0], height=SIZE[1])
        audio = output.add_stream("aac", VOICE_RATE, layout="mono")
        for number, shot in enumerate(shots):
            picture = np.asarray(draw(shot, number))
            for _ in range(RATE * SHOT_SECONDS):
                output.mux(video.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
            said = [sentence.audio_float_array for sentence in voice.synthesize(shot.words)]
            sound = np.concatenate([*said, np.zeros(VOICE_RATE * SHOT_SECONDS, np.float32)])
            samples = av.AudioFrame.from_ndarray(
                sound[None, : VOICE_RATE * SHOT_SECONDS], "fltp", "mono"
            )
            samples.sample_rate, samples.pts = VOICE_RATE, number * VOICE_RATE * SHOT_SECONDS
            output.mux(audio.encode(samples))
        output.mux(video.encode())
        output.mux(audio.encode())


def truth(shots: Sequence[Shot]) -> Iterator[list[object]]:
    yield ["time", "x0", "y0", "x1", "y1", "person", "seconds"]
    for number, shot in enumerate(shots):
        for second in range(SHOT_SECONDS):
            yield [number * SHOT_SECONDS + second + 0.5, *FACE, shot.who, 1]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("photos", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    parts, results = plan(options.photos, options.seed)
    for name, photos in results.items():
        (folder := options.out / "search" / name).mkdir(parents=True)
        for rank, photo in enumerate(photos):
            shutil.copyfile(photo, folder / f"{rank:03}.jpg")
    (options.out / "cast.txt").write_text("\n".join(sorted(results)), encoding="utf-8")
    for number, shots in enumerate(parts, start=1):
        write_part(options.out / f"part{number}.mp4", shots)
        with (options.out / f"part{number}.truth.csv").open("w", encoding="utf-8") as file:
            csv.writer(file).writerows(truth(shots))


if __name__ == "__main__":
    main()
