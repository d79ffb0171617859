"""How well mouths tell who is speaking, frame by frame, on the tracks of `castmark run`.

Clips with a `.speakers.tsv` set the thresholds. Clips with an `.rttm` are only scored.
"""

import argparse
import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from benchmarks.listening import excerpt, read_sound, read_turns, with_speakers
from benchmarks.measuring import hardware
from castmark.arrays import Floats, Times
from castmark.evaluation.pairing import pair
from castmark.evaluation.truth import Truth, is_name
from castmark.evaluation.truth_file import read_truth
from castmark.exports.result import Result, Track
from castmark.media.dense import frames_within
from castmark.media.probe import probe
from castmark.perception.speaking.activity import BARS, find_speaking, hear_voice, terms
from castmark.perception.speaking.cues import measure_cues
from castmark.perception.speaking.mouths import MOST_PER_SECOND, film_mouths
from castmark.perception.speaking.records import IN_STEP, Mouth, Stretch

Flags = NDArray[np.bool_]

LENGTHS = (8, 4, 2)


@dataclass(frozen=True)
class Clip:
    video: Path
    tracks: list[Track]
    sound: Floats

    @classmethod
    def read(cls, video: Path, results: Path) -> "Clip":
        result = Result.model_validate_json((results / f"{video.stem}.json").read_bytes())
        return cls(video, result.tracks, read_sound(video))

    def film(self, longest: float) -> list[tuple[int, Mouth]]:
        """Every track, cut into equal stretches, each with its track's index."""
        stretches = [
            (index, Stretch(start, end, np.array(track.boxes)))
            for index, track in enumerate(self.tracks)
            for parts in [math.ceil((track.end - track.start) / longest)]
            for start, end in pairwise(np.linspace(track.start, track.end, parts + 1).tolist())
        ]
        mouths = film_mouths(self.video, probe(self.video), [stretch for _, stretch in stretches])
        return [(index, mouth) for (index, _), mouth in zip(stretches, mouths, strict=True)]

    def heard(self, mouth: Mouth) -> Floats:
        return excerpt(self.sound, mouth.start, mouth.end)


@dataclass(frozen=True)
class Example:
    """A stretch of a known face. A turn holds pauses and laughter, so only voiced steps count."""

    mouth: Mouth
    audio: Floats
    speaks: Flags
    voiced: Flags


def within(times: Times, intervals: Iterable[tuple[float, float]]) -> Flags:
    inside = np.zeros(len(times), bool)
    for start, end in intervals:
        inside |= (start <= times) & (times < end)
    return inside


def examples(clip: Clip, longest: float) -> Iterator[Example]:
    truth, turns = read_truth(clip.video.with_suffix(".truth.csv")), read_turns(clip.video)
    votes = Counter(zip(pair(truth, clip.tracks), truth.identities, strict=True))
    owners = {track: identity for (track, identity), _ in reversed(votes.most_common())}
    cast = {identity.split()[0] for identity in truth.identities if is_name(identity)}
    for track, mouth in clip.film(longest):
        audio = clip.heard(mouth)
        if track not in owners or not find_speaking(mouth, audio).judged:
            continue
        name, times = owners[track].split()[0], measure_cues(mouth, audio).times
        # An unnamed face may be the guest who speaks.
        known = within(times, [(a, b) for a, b, who in turns if who in cast or name in cast])
        voiced = known & (hear_voice(audio, times - mouth.start) > BARS.voice)
        speaks = within(times, [(a, b) for a, b, who in turns if who == name])
        yield Example(mouth, audio, speaks, voiced)


def shifted(audio: Floats) -> Floats:
    return np.roll(audio, len(audio) // 2)


def print_fit(found: Sequence[Example]) -> None:
    """Actors wait their turn and guests do not, so each example also counts under crosstalk."""
    rows, labels = [], []
    for e in found:
        for audio in (e.audio, e.audio + shifted(e.audio)):
            rows.append(terms(measure_cues(e.mouth, audio))[e.voiced])
            labels.append(e.speaks[e.voiced])
    fit = LogisticRegression().fit(np.concatenate(rows), np.concatenate(labels))
    print("weights", np.append(fit.coef_, fit.intercept_).round(1).tolist())


def print_tuning(found: Sequence[Example], longest: float) -> None:
    def said(e: Example) -> Flags:
        times = measure_cues(e.mouth, e.audio).times
        return within(times, find_speaking(e.mouth, e.audio).intervals)

    speaks = np.concatenate([e.speaks[e.voiced] for e in found])
    answers = np.concatenate([said(e)[e.voiced] for e in found])
    print(
        f"tuning clips, up to {longest} s: {scores(speaks, answers)}; "
        f"listeners taken for speakers {answers[~speaks].mean():.3f}"
    )
    talkers = [e for e in found if (e.speaks & e.voiced).mean() > 0.5]
    for kind in ("own", "shifted"):
        told = [
            find_speaking(e.mouth, e.audio if kind == "own" else shifted(e.audio)) for e in talkers
        ]
        print(
            f"  {len(told)} talkers under their {kind} sound: "
            f"{np.mean([bool(t.intervals) for t in told]):.2f} speak at some time, "
            f"{np.mean([t.synchrony >= IN_STEP for t in told]):.2f} are in step"
        )


def read_boxes(video: Path) -> Truth:
    """MSDWild's faces: a frame, the word "face", a speaker, and a box in pixels."""
    with av.open(video) as container:
        stream = container.streams.video[0]
        rate, size = float(stream.average_rate or 0), (stream.width, stream.height)
    rows = np.loadtxt(video.with_suffix(".boxes.csv"), delimiter=",", usecols=(0, 2, 3, 4, 5, 6))
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    speakers = [str(int(speaker)) for speaker in rows[:, 1]]
    return Truth(rows[:, 0] / rate, rows[:, 2:] / (size * 2), speakers, [1 / rate] * len(rows))


def print_scored(clip: Clip, longest: float) -> None:
    """Every labelled face of every frame counts; one that is not tracked or judged is quiet."""
    truth = read_boxes(clip.video)
    speakers, tracks = np.array(truth.identities), np.array(pair(truth, clip.tracks))
    speaks, answers = np.zeros((2, len(speakers)), bool)
    for start, end, speaker in read_turns(clip.video):
        speaks |= (speakers == speaker) & within(truth.times, [(start, end)])
    for track, mouth in clip.film(longest):
        intervals = find_speaking(mouth, clip.heard(mouth)).intervals
        answers |= (tracks == track) & within(truth.times, intervals)
    print(f"{clip.video.stem}, up to {longest} s: {scores(speaks, answers)}")


def scores(truth: Flags, answers: Flags) -> str:
    right = (truth & answers).sum()
    return (
        f"precision {right / answers.sum():.3f}, recall {right / truth.sum():.3f}, "
        f"F1 {2 * right / (truth.sum() + answers.sum()):.3f} over {len(truth)} frames"
    )


def print_cost(clip: Clip) -> None:
    clock = [time.process_time()]
    intervals = [(track.start, track.end) for track in clip.tracks]
    for _ in frames_within(clip.video, probe(clip.video), intervals, MOST_PER_SECOND):
        pass
    clock.append(time.process_time())
    mouths = clip.film(max(LENGTHS))
    clock.append(time.process_time())
    for _, mouth in mouths:
        find_speaking(mouth, clip.heard(mouth))
    decoding, filming, deciding = np.diff([*clock, time.process_time()])
    seconds = sum(end - start for start, end in intervals)
    print(
        f"{clip.video.stem}, CPU-seconds a second of track: {(filming - decoding) / seconds:.3f} "
        f"filming beside decoding, {deciding / seconds:.3f} deciding; {hardware()}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("results", type=Path, help="what `castmark run --out` wrote for the clips")
    parser.add_argument("--fit", action="store_true", help="fit the weights, and score nothing")
    options = parser.parse_args()
    clips = [Clip.read(video, options.results) for video in with_speakers(options.clips)]
    tuning = {n: [example for clip in clips for example in examples(clip, n)] for n in LENGTHS}
    if options.fit:
        print_fit([example for found in tuning.values() for example in found])
        return
    for longest, found in tuning.items():
        print_tuning(found, longest)
    for rttm in sorted(options.clips.glob("*.rttm")):
        clip = Clip.read(rttm.with_suffix(".mp4"), options.results)
        for longest in LENGTHS:
            print_scored(clip, longest)
        print_cost(clip)


if __name__ == "__main__":
    main()
