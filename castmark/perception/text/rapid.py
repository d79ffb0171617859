"""PP-OCR through rapidocr."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
from omegaconf import OmegaConf
from onnxruntime import InferenceSession, SessionOptions

import castmark.perception.opencv  # noqa: F401

# isort: split
from rapidocr import EngineType
from rapidocr.ch_ppocr_det import TextDetector
from rapidocr.ch_ppocr_rec import TextRecInput, TextRecognizer

from castmark.arrays import Floats, Picture
from castmark.perception.runtime import CUDA, CUDA_OPTIONS, ResolvedDevice
from castmark.perception.text.ppocr import DETECTION, DETECTOR, LINE_SHAPE, RECOGNIZER, SESSION


class RapidReader:
    def __init__(self, device: ResolvedDevice) -> None:
        logging.getLogger("RapidOCR").setLevel(logging.ERROR)
        recognition = {
            "rec_img_shape": LINE_SHAPE,
            "rec_batch_num": 1,
            "lang_type": "ch",
            "font_path": None,
        }
        self._detector = TextDetector(_settings(DETECTOR, device, **DETECTION))
        self._recognizer = TextRecognizer(_settings(RECOGNIZER, device, **recognition))

    def detect(self, picture: Picture) -> Floats:
        boxes = self._detector(picture).boxes
        return np.array([] if boxes is None else boxes, np.float32).reshape(-1, 4, 2)

    def recognize(self, line: Picture) -> tuple[str, float]:
        result = self._recognizer(TextRecInput(line))
        return "".join(result.txts or ()), float(result.scores[0])


def _settings(network: Path, device: ResolvedDevice, **more: object) -> Any:
    """Given a session, rapidocr looks for no model, and so never downloads one."""
    options = SessionOptions()
    for name, value in SESSION.items():
        setattr(options, name, value)
    provider = (CUDA, CUDA_OPTIONS) if device == "cuda" else "CPUExecutionProvider"
    session = InferenceSession(network, options, [provider], enable_fallback=False)
    settings = {"engine_type": EngineType.ONNXRUNTIME, "session": session, **more}
    return OmegaConf.create(settings, flags={"allow_objects": True})
