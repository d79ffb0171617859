"""The face packs: which networks each holds, where they come from and who may use them."""

from dataclasses import dataclass
from typing import Literal

from castmark.models.origin import HubFile, Origin


@dataclass(frozen=True, kw_only=True)
class ModelFile(HubFile):
    network: Literal["scrfd", "yunet", "arcface", "sface"]


@dataclass(frozen=True)
class FacePack:
    name: str
    licence: str
    commercial: bool
    detector: ModelFile
    recognizer: ModelFile

    @property
    def roles(self) -> dict[str, ModelFile]:
        return {"detector": self.detector, "recognizer": self.recognizer}

    @property
    def origin(self) -> Origin:
        return Origin(self.roles, self.notice, fetch_options=("--pack", self.name))

    @property
    def notice(self) -> str:
        terms = f"The weights of the face pack {self.name} are licensed: {self.licence}."
        if self.commercial:
            return terms
        return f"{terms} For commercial use, get a licence from InsightFace or use the pack 'open'."


INSIGHTFACE_LICENCE = "InsightFace, non-commercial research only"
BUFFALO_S_REVISION = "0ff1751885575e62e084dff70549ce24a11fa5dc"

BUFFALO_S = FacePack(
    name="buffalo_s",
    licence=INSIGHTFACE_LICENCE,
    commercial=False,
    detector=ModelFile(
        "immich-app/buffalo_s",
        "detection/model.onnx",
        "5e4447f50245bbd7966bd6c0fa52938c61474a04ec7def48753668a9d8b4ea3a",
        BUFFALO_S_REVISION,
        network="scrfd",
    ),
    recognizer=ModelFile(
        "immich-app/buffalo_s",
        "recognition/model.onnx",
        "9cc6e4a75f0e2bf0b1aed94578f144d15175f357bdc05e815e5c4a02b319eb4f",
        BUFFALO_S_REVISION,
        network="arcface",
    ),
)

BUFFALO_L = FacePack(
    name="buffalo_l",
    licence=INSIGHTFACE_LICENCE,
    commercial=False,
    detector=ModelFile(
        "immich-app/buffalo_l",
        "detection/model.onnx",
        "5838f7fe053675b1c7a08b633df49e7af5495cee0493c7dcf6697200b85b5b91",
        network="scrfd",
    ),
    recognizer=ModelFile(
        "immich-app/buffalo_l",
        "recognition/model.onnx",
        "4c06341c33c2ca1f86781dab0e829f88ad5b64be9fba56e56bc9ebdefc619e43",
        network="arcface",
    ),
)

OPEN = FacePack(
    name="open",
    licence="MIT (YuNet), Apache-2.0 (SFace)",
    commercial=True,
    detector=ModelFile(
        "opencv/face_detection_yunet",
        "face_detection_yunet_2023mar.onnx",
        "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
        "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
        network="yunet",
    ),
    recognizer=ModelFile(
        "opencv/face_recognition_sface",
        "face_recognition_sface_2021dec.onnx",
        "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
        network="sface",
    ),
)

PACKS = {pack.name: pack for pack in (BUFFALO_S, BUFFALO_L, OPEN)}
DEFAULT_PACK = BUFFALO_S.name
