"""What the detect stage hands to the embed stage."""

from pydantic import BaseModel, ConfigDict, TypeAdapter

from castmark.perception.track import Box, Look


class Pick(BaseModel):
    """A face that is worth embedding."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    place: int
    """In its chain."""
    look: Look
    crop: bytes
    """Aligned for the recogniser, as JPEG."""
    outfit: list[float]
    portrait: bytes
    frame: Box
    crowded: bool


class Chain(BaseModel):
    """Faces linked by position alone; it becomes several tracks if its identity changes."""

    shot: int
    boxes: list[tuple[float, float, float, float, float]]
    intervals: list[tuple[float, float]]
    """The time that each box stands for."""
    doubts: list[float]
    """Of the link between each box and the next."""
    picks: list[Pick]


CHAINS = TypeAdapter(list[Chain])
