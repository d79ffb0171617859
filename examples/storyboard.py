"""What the sample programme shows and says, and where each face is at each moment."""

from dataclasses import dataclass
from importlib.resources import files

WIDTH, HEIGHT, RATE = 1280, 720, 25
FADE_SECONDS = 0.4

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""


@dataclass(frozen=True)
class Portrait:
    name: str
    role: str
    package: str
    resource: str
    face: Box

    @property
    def file(self) -> str:
        return str(files(self.package) / self.resource)


@dataclass(frozen=True)
class Panel:
    """A portrait in a part of the screen. The camera moves between two (left, top, width)."""

    portrait: Portrait
    place: tuple[int, int, int, int]
    first: tuple[float, float, float]
    last: tuple[float, float, float]

    @property
    def size(self) -> tuple[int, int]:
        left, top, right, bottom = self.place
        return right - left, bottom - top

    def view(self, progress: float) -> Box:
        """The part of the portrait that fills the panel."""
        x, y, width = (a + progress * (b - a) for a, b in zip(self.first, self.last, strict=True))
        return x, y, x + width, y + width * self.size[1] / self.size[0]

    def face(self, progress: float) -> Box:
        """The face, as fractions of the screen."""
        left, top, right, _ = self.view(progress)
        zoom = self.size[0] / (right - left)
        x0, x1 = ((self.place[0] + (x - left) * zoom) / WIDTH for x in self.portrait.face[::2])
        y0, y1 = ((self.place[1] + (y - top) * zoom) / HEIGHT for y in self.portrait.face[1::2])
        return x0, y0, x1, y1


@dataclass(frozen=True)
class Card:
    x: int
    heading: str
    text: str


@dataclass(frozen=True)
class Shot:
    start: float
    end: float
    narration: str = ""
    panels: tuple[Panel, ...] = ()
    card: Card | None = None
    caption: Portrait | None = None
    fades_in: bool = False
    fades_out: bool = False

    @property
    def frames(self) -> range:
        return range(round(self.start * RATE), round(self.end * RATE))

    def progress(self, time: float) -> float:
        return (time - self.start) / (self.end - self.start)

    def brightness(self, time: float) -> float:
        rise = (time - self.start) / FADE_SECONDS if self.fades_in else 1.0
        fall = (self.end - time) / FADE_SECONDS if self.fades_out else 1.0
        return min(1.0, rise, fall)


HOPPER = Portrait(
    "Grace Hopper",
    "Computer scientist",
    "matplotlib",
    "mpl-data/sample_data/grace_hopper.jpg",
    face=(183, 121, 350, 334),
)
COLLINS = Portrait(
    "Eileen Collins",
    "NASA astronaut",
    "skimage",
    "data/astronaut.png",
    face=(180, 60, 272, 180),
)
SCREEN = (0, 0, WIDTH, HEIGHT)

SHOTS = (
    Shot(
        0.0,
        3.0,
        "Two American pioneers.",
        card=Card(WIDTH // 2, "Two Pioneers", "From the first compilers to the space shuttle"),
    ),
    Shot(
        3.0,
        9.0,
        "Grace Hopper was a mathematician who built one of the first compilers.",
        (Panel(HOPPER, (0, 0, 760, HEIGHT), (0, 10, 512), (26, 12, 470)),),
        Card(1020, "1952", "One of the first compilers"),
        caption=HOPPER,
    ),
    Shot(
        9.0,
        13.0,
        "She retired from the Navy as a rear admiral.",
        (Panel(HOPPER, SCREEN, (0, 72, 512), (16, 84, 490)),),
        fades_out=True,
    ),
    Shot(
        13.0,
        19.0,
        "Eileen Collins was the first woman to pilot the space shuttle.",
        (Panel(COLLINS, SCREEN, (0, 4, 512), (4, 6, 468)),),
        caption=COLLINS,
        fades_in=True,
    ),
    Shot(
        19.0,
        23.0,
        "Four years later, she was the first to command it.",
        (Panel(COLLINS, (520, 0, WIDTH, HEIGHT), (20, 2, 440), (0, 0, 480)),),
        Card(260, "1999", "In command of the shuttle"),
    ),
    Shot(
        23.0,
        28.0,
        "Hopper and Collins both opened the way for others.",
        (
            Panel(HOPPER, (72, 72, 624, 648), (24, 8, 480), (10, 4, 500)),
            Panel(COLLINS, (656, 72, 1208, 648), (76, 4, 300), (68, 0, 316)),
        ),
    ),
    Shot(28.0, 30.0, card=Card(WIDTH // 2, "The end", "Made from public-domain material")),
)
