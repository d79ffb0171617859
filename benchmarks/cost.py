"""The CPU time of `castmark run` with every stage on, from a cold library.

It reads the machine's own counters, so that servers and workers count: run it on an idle one.
"""

import argparse
import subprocess
import time
from pathlib import Path

import psutil

from benchmarks.measuring import cold_run, environment, hardware, video_seconds


def busy_seconds() -> float:
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--models", type=Path, required=True)
    options = parser.parse_args()
    seconds = sum(map(video_seconds, options.clips.glob("*.mp4")))
    with cold_run(options.clips, options.models, ["--skip="]) as command:
        began, busy = time.perf_counter(), busy_seconds()
        subprocess.run(command, env=environment(), stdout=subprocess.DEVNULL, check=True)
        wall, busy = time.perf_counter() - began, busy_seconds() - busy
    print(f"{hardware()}: {seconds:.0f} s of video in {wall:.0f} s")
    print(f"{busy / seconds:.3f} CPU-seconds a second of video")


if __name__ == "__main__":
    main()
