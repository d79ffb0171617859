"""Finds and embeds the faces of a photo."""

import numpy as np

from castmark.arrays import Picture
from castmark.naming.references import PhotoFaces
from castmark.perception.detectors import FaceDetector
from castmark.perception.embedder import Embedder
from castmark.perception.finding import find_faces, look_closer
from castmark.perception.look import measure_look
from castmark.perception.recognizers import align

# In a crowd, only the largest faces can be the person meant.
MAX_FACES = 12
# A tight crop lacks the outline of the head that the detector goes by. A border of this share
# of its size stands in for it.
BORDER = 0.4


def read_photo(picture: Picture, detector: FaceDetector, embedder: Embedder) -> PhotoFaces:
    calibration = embedder.calibration
    found = find_faces(detector, picture, calibration.sure)
    if not len(found):
        border = round(BORDER * max(picture.shape[:2]))
        picture = np.pad(picture, [(border, border), (border, border), (0, 0)])
        found = find_faces(detector, picture, calibration.sure)
    sizes = found.boxes[:, 3] - found.boxes[:, 1]
    largest = np.argsort(-sizes, kind="stable")[:MAX_FACES]
    crops, looks = [], []
    for face in largest:
        box, rough = found.boxes[face], found.landmarks[face]
        landmarks, score = look_closer(detector, picture, box, rough, calibration.faint)
        crops.append(align(picture, landmarks))
        looks.append(measure_look(crops[-1], landmarks, float(sizes[face]), score))
    embedded = embedder.embed(crops, looks)
    return PhotoFaces(
        embeddings=np.array([embedding for embedding, _ in embedded], np.float32),
        sizes=sizes[largest],
        qualities=np.array([quality for _, quality in embedded], np.float32),
    )
