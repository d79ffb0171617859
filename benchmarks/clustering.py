"""SnapFilm's tables on real clips: each step, each addition left out, and other methods."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.labelled import TUNING, Clip, figures, load_clips
from benchmarks.rivals import RIVALS, Method
from castmark.evaluation.measures import Tally
from castmark.snapfilm.clustering import group_tracks
from castmark.snapfilm.material import Group
from castmark.snapfilm.scene import CUES
from castmark.snapfilm.thresholds import THRESHOLDS, Thresholds

GOAL = ("wcp", "coverage", "per_actor")
Grouping = Callable[[Clip], list[Group]]


def print_steps(clips: Sequence[Clip], thresholds: Thresholds) -> None:
    tallies: dict[str, list[Tally]] = defaultdict(list)

    def record(clip: Clip, step: str, groups: Sequence[Group]) -> None:
        tallies[step].append(clip.tally(groups))

    for clip in clips:
        group_tracks(clip.material, thresholds, after=partial(record, clip))
    print("\n| after | clusters | WCP | TC |\n|---|---|---|---|")
    for step, own in tallies.items():
        print(f"| {step} | {figures(own, 'clusters', 'wcp', 'tc')} |")


def print_methods(sets: dict[str, list[Clip]], methods: dict[str, Grouping]) -> None:
    print(
        "\n| method | " + " | ".join(f"{name}: WCP | coverage | per actor" for name in sets) + " |"
    )
    print("|---" * (1 + len(GOAL) * len(sets)) + "|")
    for name, method in methods.items():
        cells = [figures((c.tally(method(c)) for c in clips), *GOAL) for clips in sets.values()]
        print(f"| {name} | {' | '.join(cells)} |")


def tuned(method: Method, settings: Sequence[float], clips: Sequence[Clip]) -> Grouping:
    """At the setting with the best coverage for each cluster an actor, of those as pure as ours."""

    def merit(setting: float) -> tuple[float, float]:
        found = sum((clip.tally(method(clip, setting)) for clip in clips), Tally()).measures()
        purity, coverage, per_actor = (found[name] or 0 for name in GOAL)
        return min(purity, 0.99), coverage / per_actor

    best = max(settings, key=merit)
    return lambda clip: method(clip, best)


def ours(thresholds: Thresholds) -> dict[str, Grouping]:
    def unweighted(clip: Clip) -> list[Group]:
        same = np.ones_like(clip.material.weights)
        return group_tracks(replace(clip.material, weights=same, qualities=same), thresholds)[0]

    def never_apart(clip: Clip) -> list[Group]:
        together = clip.material.together.copy()
        together.data[:] = 0
        together.eliminate_zeros()
        return group_tracks(replace(clip.material, together=together), thresholds)[0]

    return {
        "Castmark": lambda clip: group_tracks(clip.material, thresholds)[0],
        "… with all faces equal": unweighted,
        "… ignoring who shares the screen": never_apart,
        "… without clothes": lambda c: group_tracks(
            c.material, thresholds, replace(CUES, outfit=0)
        )[0],
        "… without attaching": lambda c: group_tracks(
            c.material, replace(thresholds, least=(2, 2))
        )[0],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the libraries")
    parser.add_argument("--pack", default="buffalo_s")
    options = parser.parse_args()
    clips = load_clips(options.clips, options.models, options.pack, options.work)
    thresholds = THRESHOLDS[options.pack]
    friends = [clip for clip in clips if clip.name.startswith("friends")]
    tuning = [clip for clip in clips if clip.name in TUNING]
    held_out = [clip for clip in clips if clip.name not in TUNING]
    others = [clip for clip in clips if not clip.name.startswith("friends")]
    print_steps(friends, thresholds)
    rivals = {name: tuned(*rival, tuning) for name, rival in RIVALS.items()}
    print_methods({"tuning": tuning, "held out": held_out}, ours(thresholds) | rivals)
    print_methods(
        {"friends": friends, "others": others}, {"Castmark": ours(thresholds)["Castmark"]}
    )


if __name__ == "__main__":
    main()
