"""Times SnapFilm on made-up titles of growing size, on one thread."""

import resource
import time
from collections import Counter

from threadpoolctl import threadpool_limits

from benchmarks.measuring import hardware
from benchmarks.synthetic import make_title
from castmark.snapfilm.clustering import cluster
from castmark.snapfilm.thresholds import THRESHOLDS

# Tracks and people: an episode, ten episodes' worth, and a long film.
SIZES = ((1_000, 30), (10_000, 200), (15_000, 300))
RUNS = 3


def main() -> None:
    print(hardware())
    print("| tracks | people | clusters | purity | tracks placed | seconds | process peak, MB |")
    print("|---|---|---|---|---|---|---|")
    for count, people in SIZES:
        tracks, owners = make_title(count, people)
        seconds = []
        for _ in range(RUNS):
            began = time.perf_counter()
            with threadpool_limits(1):
                found = [c for c in cluster(tracks, THRESHOLDS["buffalo_s"]) if c.prominent]
            seconds.append(time.perf_counter() - began)
        placed = sum(len(c.tracks) for c in found)
        pure = sum(max(Counter(owners[place] for place in c.tracks).values()) for c in found)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"| {count} | {len(set(owners))} | {len(found)} | {pure / placed:.4f} "
            f"| {placed / count:.3f} | {sorted(seconds)[RUNS // 2]:.2f} | {peak:.0f} |"
        )


if __name__ == "__main__":
    main()
