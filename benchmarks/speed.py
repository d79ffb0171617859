"""Times `castmark run` beside the stock pipeline and bare decoding, on the same cores.

Both pipelines run as commands, so their start-up counts. Other options go to `castmark run`.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import av
import psutil

from benchmarks.measuring import (
    cold_run,
    cores,
    environment,
    hardware,
    longest_first,
    video_seconds,
)

COLD_RUNS = 5


@dataclass(frozen=True)
class Timing:
    seconds: float
    busy_percent: float
    """Of the cores' time. Well under 100, the work was badly spread."""


def timed(work: Callable[[], object]) -> Timing:
    psutil.cpu_percent(percpu=True)
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    busy = psutil.cpu_percent(percpu=True)
    return Timing(seconds, fmean(busy[core] for core in cores()))


def time_command(command: list[str]) -> Timing:
    return timed(
        lambda: subprocess.run(command, env=environment(), stdout=subprocess.DEVNULL, check=True)
    )


def time_castmark(source: Path, models: Path, options: list[str]) -> Timing:
    with cold_run(source, models, options) as command:
        return time_command(command)


def time_stock(videos: list[Path], models: Path) -> Timing:
    with TemporaryDirectory() as out:
        stock = [sys.executable, "-m", "benchmarks.stock", *map(str, videos)]
        return time_command([*stock, "--models", str(models), "--out", out])


def decode(video: Path) -> int:
    with av.open(video) as container:
        container.streams.video[0].codec_context.thread_count = 1
        return sum(1 for _ in container.decode(video=0))


def time_decoding(videos: list[Path]) -> Timing:
    with ProcessPoolExecutor(len(cores())) as pool:
        return timed(lambda: list(pool.map(decode, longest_first(videos))))


def compare(folder: Path, models: Path, options: list[str]) -> None:
    videos = sorted(folder.glob("*.mp4"))
    if not videos:
        raise SystemExit(f"{folder}: holds no *.mp4; build a set with benchmarks.corpus")
    seconds = sum(map(video_seconds, videos))
    print(f"{len(videos)} files, {seconds / 60:.1f} minutes of video", flush=True)
    ours = time_castmark(folder, models, options)
    timings = {
        "castmark run": ours,
        "stock pipeline": time_stock(videos, models),
        "decoding alone": time_decoding(videos),
    }
    print("| | wall s | times real time | time over castmark's | cores busy |")
    print("|---|---|---|---|---|")
    for name, timing in timings.items():
        print(
            f"| {name} | {timing.seconds:.1f} | {seconds / timing.seconds:.1f} "
            f"| {timing.seconds / ours.seconds:.2f} | {timing.busy_percent:.0f}% |"
        )


def report_cold(clip: Path, models: Path, options: list[str]) -> None:
    runs = [time_castmark(clip, models, options).seconds for _ in range(COLD_RUNS)]
    each = ", ".join(f"{seconds:.1f}" for seconds in runs)
    print(f"{clip.name} from a cold library: median {median(runs):.1f} s of {each}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("set", type=Path, nargs="?", help="a folder of .mp4 files")
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--cold", type=Path, metavar="CLIP", help="time start-up on a short clip")
    args, options = parser.parse_known_args()
    if not (args.set or args.cold):
        parser.error("give a set, --cold CLIP, or both")
    print(hardware())
    if args.set:
        compare(args.set, args.models, options)
    if args.cold:
        report_cold(args.cold, args.models, options)


if __name__ == "__main__":
    main()
