import subprocess
import sys

import pytest

from benchmarks.memory import watch

WORKER = "import time; b'x' * 200_000_000; time.sleep(1)"
COMMAND = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {WORKER!r}])"


def test_a_workers_peak_counts_after_it_is_freed_and_apart_from_the_commands():
    peaks = watch([sys.executable, "-c", COMMAND])
    assert 200e6 < peaks.worker_bytes < 300e6
    assert 0 < peaks.command_bytes < 100e6


def test_a_failed_run_gives_no_figures():
    with pytest.raises(subprocess.CalledProcessError):
        watch([sys.executable, "-c", "raise SystemExit(1)"])
