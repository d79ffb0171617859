"""What a worker process holds for its whole life: the library and its models."""

from functools import cache
from typing import TYPE_CHECKING

from castmark.errors import SetupError
from castmark.library import Library
from castmark.models.files import PackFiles, locate
from castmark.perception.calibration import CALIBRATIONS
from castmark.recipe import Recipe
from castmark.settings import load_settings

if TYPE_CHECKING:
    from castmark.perception.detectors import FaceDetector
    from castmark.perception.embedder import Embedder

settings = cache(load_settings)


@cache
def library() -> Library:
    return Library.open(settings())


def detector(recipe: Recipe) -> "FaceDetector":
    return _detector(_checked_pack(recipe))


def embedder(recipe: Recipe) -> "Embedder":
    return _embedder(_checked_pack(recipe))


def _checked_pack(recipe: Recipe) -> str:
    """Embeddings of two models must never meet, so a worker with other files does no work."""
    files = _files(recipe.pack)
    if files.hashes != recipe.models:
        raise SetupError(
            f"{files.recognizer.parent}: a worker's models are not those that the title was "
            "submitted with; give every machine the same files"
        )
    return recipe.pack


@cache
def _files(pack: str) -> PackFiles:
    return locate(pack, settings().models)


@cache
def _detector(pack: str) -> "FaceDetector":
    from castmark.perception.detectors import load_detector

    return load_detector(_files(pack), settings().device)


@cache
def _embedder(pack: str) -> "Embedder":
    from castmark.perception.embedder import Embedder
    from castmark.perception.recognizers import load_recognizer

    return Embedder(load_recognizer(_files(pack), settings().device), CALIBRATIONS[pack])
