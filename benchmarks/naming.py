"""Table II of the corroborative-evidence paper: stage 1 alone, with fusion, expansion, and both.

The videos are one series; each has its truth beside it. Other options go to `castmark run`.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmarks.labelled import figures
from castmark.evaluation.scoring import score_files

STAGES = {
    "stage 1": "fusion,expansion",
    "+ fusion": "expansion",
    "+ expansion": "fusion",
    "both": "",
}
MEASURES = ("precision", "recall", "class_recall", "map")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the library")
    options, passed_on = parser.parse_known_args()
    out = options.work / "out"
    command = [sys.executable, "-m", "orchestrator", "run", *map(str, options.videos), *passed_on]
    command += ["--series=benchmark", f"--library={options.work / 'library'}", f"--out={out}"]
    print("| | precision | recall | class recall | mAP |\n|---|---|---|---|---|")
    for stage, skip in STAGES.items():
        subprocess.run([*command, f"--skip={skip}"], check=True, stdout=subprocess.DEVNULL)
        tallies = [
            score_files(out / f"{video.stem}.json", video.with_suffix(".truth.csv"))
            for video in options.videos
        ]
        print(f"| {stage} | {figures(tallies, *MEASURES)} |", flush=True)


if __name__ == "__main__":
    main()
