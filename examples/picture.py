"""Draws the frames of the sample programme."""

from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageEnhance, ImageFont

from examples.storyboard import HEIGHT, WIDTH, Card, Portrait, Shot

NAVY, GOLD, WHITE, GREY = "#101c30", "#e0b252", "#ffffff", "#ccd5e2"
CAPTION_MARGIN_SECONDS = 0.8
CAPTION_FADE_SECONDS = 0.2


@cache
def font(face: str, size: int) -> ImageFont.FreeTypeFont:
    file = files("matplotlib") / f"mpl-data/fonts/ttf/DejaVu{face}.ttf"
    return ImageFont.truetype(str(file), size)


@cache
def photo(portrait: Portrait) -> Image.Image:
    return Image.open(portrait.file).convert("RGB")


def draw_card(frame: Image.Image, card: Card) -> None:
    pen, middle = ImageDraw.Draw(frame), HEIGHT // 2
    pen.text((card.x, middle - 20), card.heading, WHITE, font("Serif", 96), "ms")
    pen.rectangle((card.x - 44, middle + 16, card.x + 44, middle + 19), GOLD)
    pen.text((card.x, middle + 76), card.text, GREY, font("Sans", 28), "ms")


def with_caption(frame: Image.Image, portrait: Portrait) -> Image.Image:
    captioned = frame.copy()
    pen, name_font = ImageDraw.Draw(captioned), font("Sans-Bold", 44)
    pen.rectangle((72, 548, 140 + name_font.getlength(portrait.name), 664), NAVY)
    pen.rectangle((72, 548, 79, 664), GOLD)
    pen.text((106, 602), portrait.name, WHITE, name_font, "ls")
    pen.text((106, 642), portrait.role, GOLD, font("Sans", 26), "ls")
    return captioned


def draw(shot: Shot, time: float) -> Image.Image:
    frame = Image.new("RGB", (WIDTH, HEIGHT), NAVY)
    for panel in shot.panels:
        view = panel.view(shot.progress(time))
        part = photo(panel.portrait).resize(panel.size, Image.Resampling.LANCZOS, view)
        frame.paste(part, panel.place)
    if shot.card:
        draw_card(frame, shot.card)
    if shot.caption:
        shown = min(time - shot.start, shot.end - time) - CAPTION_MARGIN_SECONDS
        opacity = min(1.0, max(0.0, shown / CAPTION_FADE_SECONDS))
        frame = Image.blend(frame, with_caption(frame, shot.caption), opacity)
    return ImageEnhance.Brightness(frame).enhance(shot.brightness(time))
