"""Times naming with 3,000 famous candidates against 50,000 tracks, on one thread.

Every track is a cluster of its own, which is the worst case.
"""

import time
from uuid import uuid4

import faiss
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.measuring import hardware
from castmark.arrays import unit
from castmark.naming.candidates import Candidate
from castmark.naming.fame import Hit, Results
from castmark.naming.matching import BARS, Subject
from castmark.naming.naming import name_people
from castmark.naming.season import Episode, Figure, Shown

NAMES, TRACKS, SHOWN, DIMENSIONS = 3_000, 50_000, 300, 512


def main() -> None:
    random = np.random.default_rng(0)
    models = unit(random.standard_normal((NAMES, DIMENSIONS), np.float32))
    owners = random.integers(SHOWN, size=TRACKS)
    faces = unit(models[owners] + unit(random.standard_normal((TRACKS, DIMENSIONS), np.float32)))
    searched = {
        Candidate(str(n), str(n)): Results(100, 60, model, Hit(0, ""), [Hit(0, "")], model[None])
        for n, model in enumerate(models)
    }
    figures = [
        Figure(Subject(face, 0.9, 1, frozenset()), [Shown(uuid4(), at, at + 1, (0, 0, 1, 1))])
        for at, face in enumerate(faces)
    ]
    faiss.omp_set_num_threads(1)
    with threadpool_limits(1):
        began = time.perf_counter()
        [named] = name_people([Episode(figures, searched=searched)], {}, BARS["buffalo_s"])
        seconds = time.perf_counter() - began
    claims = [named.verdicts[figure].claim for figure in figures]
    right = sum(c.candidate.key == str(owner) for c, owner in zip(claims, owners, strict=True) if c)
    print(f"{hardware()}: {right} of {TRACKS} named rightly in {seconds:.1f} s")


if __name__ == "__main__":
    main()
