"""Writes the sample programme, its reference photos and its truth: see README.md."""

import csv
import json
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

from examples.picture import draw, photo
from examples.storyboard import COLLINS, HEIGHT, HOPPER, RATE, SHOTS, WIDTH

FOLDER = Path(__file__).parent
VOICES = "rhasspy/piper-voices"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
VOICE_RATE = 22_050
BREATH_SECONDS = 0.4
TRUTH_STEP = 3
MIN_BRIGHTNESS = 0.5  # deeper in a fade, a face no longer counts as on screen
X264 = {
    "crf": "27",
    "preset": "slow",
    "x264-params": "colormatrix=bt709:colorprim=bt709:transfer=bt709",
}


def load_voice() -> Any:
    from piper import PiperVoice

    return PiperVoice.load(hf_hub_download(VOICES, VOICE), hf_hub_download(VOICES, f"{VOICE}.json"))


def narrate() -> NDArray[np.float32]:
    voice = load_voice()
    sound = np.zeros(round(SHOTS[-1].end * VOICE_RATE), np.float32)
    for shot in SHOTS:
        at = round((shot.start + BREATH_SECONDS) * VOICE_RATE)
        for sentence in voice.synthesize(shot.narration):
            speech = sentence.audio_float_array
            sound[at : at + len(speech)] = 0.7 * speech
            at += len(speech)
        if at > shot.end * VOICE_RATE:
            raise ValueError(f"too long for its shot: {shot.narration}")
    return sound


def write_video(path: Path) -> None:
    sound = narrate()
    with av.open(path, "w", options={"movflags": "faststart"}) as output:
        video = output.add_stream("libx264", RATE, X264, width=WIDTH, height=HEIGHT)
        audio = output.add_stream("aac", VOICE_RATE, layout="mono", bit_rate=48_000)
        for shot in SHOTS:
            for index in shot.frames:
                frame = av.VideoFrame.from_ndarray(np.asarray(draw(shot, index / RATE)), "rgb24")
                frame = frame.reformat(
                    format="yuv420p",
                    dst_colorspace=Colorspace.ITU709,
                    dst_color_range=ColorRange.MPEG,
                )
                frame.pts = index
                output.mux(video.encode(frame))
                part = sound[None, index * VOICE_RATE // RATE : (index + 1) * VOICE_RATE // RATE]
                samples = av.AudioFrame.from_ndarray(part, "fltp", "mono")
                samples.sample_rate, samples.pts = VOICE_RATE, index * VOICE_RATE // RATE
                output.mux(audio.encode(samples))
        output.mux(video.encode())
        output.mux(audio.encode())


def write_truth(path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["time", "x0", "y0", "x1", "y1", "person", "seconds"])
        for shot in SHOTS:
            times = (index / RATE for index in shot.frames if index % TRUTH_STEP == 0)
            table.writerows(
                [
                    *(f"{value:.3f}" for value in (time, *panel.face(shot.progress(time)))),
                    panel.portrait.name,
                    f"{TRUTH_STEP / RATE:.3f}",
                ]
                for time in times
                if shot.brightness(time) >= MIN_BRIGHTNESS
                for panel in shot.panels
            )


def write_shots(path: Path) -> None:
    shots = [
        {"start": shot.start, "end": shot.end, "people": [p.portrait.name for p in shot.panels]}
        for shot in SHOTS
    ]
    path.write_text(json.dumps(shots, indent=2) + "\n", encoding="utf-8")


def write_photos(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for portrait in (HOPPER, COLLINS):
        photo(portrait).save(folder / f"{portrait.name.replace(' ', '_')}.jpg", quality=75)


if __name__ == "__main__":
    write_video(FOLDER / "sample.mp4")
    write_truth(FOLDER / "sample.truth.csv")
    write_shots(FOLDER / "sample.shots.json")
    write_photos(FOLDER / "photos")
