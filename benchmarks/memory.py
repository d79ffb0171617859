"""Peak resident memory of `castmark run` and of its largest worker, for each video.

Each video gets a new library. Other options go to `castmark run`.
"""

import argparse
import re
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.measuring import cold_run, environment, hardware, video_seconds

POLL_SECONDS = 0.1  # the kernel keeps the peak, so only a process's last moment can be missed


@dataclass
class Peaks:
    command_bytes: int = 0
    worker_bytes: int = 0


def python_peak(process: psutil.Process) -> int:
    """VmHWM in bytes; 0 for a process that has ended or is not Python, such as a server."""
    with suppress(psutil.Error, OSError):
        if Path(process.exe()).samefile(sys.executable):
            status = Path(f"/proc/{process.pid}/status").read_text()
            if peak := re.search(r"VmHWM:\s*(\d+) kB", status):
                return int(peak[1]) * 1024
    return 0


def watch(command: list[str]) -> Peaks:
    peaks = Peaks()
    with subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL) as running:
        process = psutil.Process(running.pid)
        while running.poll() is None:
            workers = map(python_peak, process.children(recursive=True))
            peaks.worker_bytes = max([peaks.worker_bytes, *workers])
            peaks.command_bytes = max(peaks.command_bytes, python_peak(process))
            time.sleep(POLL_SECONDS)
    if running.returncode:
        raise subprocess.CalledProcessError(running.returncode, command)
    return peaks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--models", type=Path, required=True)
    args, options = parser.parse_known_args()
    print(hardware())
    print("| video | minutes | largest worker MB | command MB | wall s a video minute |")
    print("|---|---|---|---|---|")
    for video in args.videos:
        minutes = video_seconds(video) / 60
        with cold_run(video, args.models, options) as command:
            start = time.perf_counter()
            peaks = watch(command)
            seconds = time.perf_counter() - start
        print(
            f"| {video.name} | {minutes:.1f} | {peaks.worker_bytes / 1e6:.0f} "
            f"| {peaks.command_bytes / 1e6:.0f} | {seconds / minutes:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
