"""PP-OCR through rapidocr."""

import numpy as np

import castmark.perception.opencv  # noqa: F401

# isort: split
from rapidocr import RapidOCR
from rapidocr.ch_ppocr_det import TextDetector
from rapidocr.ch_ppocr_rec import TextRecInput, TextRecognizer

from castmark.arrays import Floats, Picture
from castmark.perception.runtime import CUDA_OPTIONS, ResolvedDevice
from castmark.perception.text.ppocr import DETECTION, DETECTOR, RECOGNIZER, SESSION


class RapidReader:
    def __init__(self, device: ResolvedDevice) -> None:
        session = {
            **SESSION,
            "use_cuda": device == "cuda",
            **{f"cuda_ep_cfg.{name}": value for name, value in CUDA_OPTIONS.items()},
        }
        settings = RapidOCR(
            params={
                "Global.log_level": "error",
                # Without a path, rapidocr downloads a file that it misses or does not know.
                "Det.model_path": str(DETECTOR),
                "Rec.model_path": str(RECOGNIZER),
                **{f"Det.{name}": value for name, value in DETECTION.items()},
                **{f"EngineConfig.onnxruntime.{name}": value for name, value in session.items()},
            }
        ).cfg
        settings.Det.engine_cfg = settings.Rec.engine_cfg = settings.EngineConfig.onnxruntime
        settings.Rec.font_path = None
        self._detector = TextDetector(settings.Det)
        self._recognizer = TextRecognizer(settings.Rec)

    def detect(self, picture: Picture) -> Floats:
        boxes = self._detector(picture).boxes
        return np.array([] if boxes is None else boxes, np.float32).reshape(-1, 4, 2)

    def recognize(self, line: Picture) -> tuple[str, float]:
        result = self._recognizer(TextRecInput(line))
        [text], [score] = result.txts or (), result.scores
        return text, float(score)
