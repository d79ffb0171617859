import re
from base64 import b64decode
from html.parser import HTMLParser

import pytest

from castmark.exports.face_map import MapPoint
from castmark.exports.report import MAP_HEIGHT, MAP_WIDTH, UnassignedFace, render_report
from castmark.exports.result import Evidence, Interval, Pack, Person, Result, Title, Track


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.pieces = [], []
        self.feed(re.sub(r"<style>.*?</style>", "", html, flags=re.DOTALL))
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.pieces.append(data)

    def all(self, tag):
        return [attributes for name, attributes in self.elements if name == tag]

    def bars(self):
        [path] = [path["d"] for path in self.all("path") if path.get("class") == "bars"]
        return [(float(x), float(width)) for x, width in re.findall(r"M(\S+) .5h([\d.]+)", path)]


def person(id="a", name="Ada Example", times=((10, 35),), status="identified", evidence=()):
    return Person(
        id=id,
        name=name,
        status=status if name else "unnamed",
        screen_time=sum(end - start for start, end in times),
        headshot=f"x/{id}.jpg",
        appearances=[Interval(start=start, end=end) for start, end in times],
        evidence=list(evidence),
    )


def result(people=(), duration=100, source="/media/x.mp4", strays=0, warnings=()):
    return Result(
        title=Title(id="t", source=source, duration=duration),
        pack=Pack(name="open", licence="MIT, Apache-2.0", models={}),
        shots=[],
        people=list(people),
        tracks=[Track(start=0, end=1, person=None, boxes=[])] * strays,
        warnings=list(warnings),
    )


def test_it_says_who_is_on_screen_when_and_why():
    caption = Evidence(kind="caption", time=11.2, detail="ADA EXAMPLE", score=0.5)
    people = [person(evidence=[caption]), person("b", None, [(59.96, 61)])]
    page = Page(
        render_report(result(people, warnings=["Ends early"]), {"x/a.jpg": b"jpeg"}, [], [])
    )
    for expected in [
        "x.mp4",
        "Duration 1 min 40 s",
        "Ends early",
        "Ada Example identified 25.0 s · 25.0% of the title",
        "0:10.0 \N{EN DASH} 0:35.0",
        "caption ADA EXAMPLE at 0:11.2 score 0.50",
        "Person 2 unnamed",
        "1:00.0 \N{EN DASH} 1:01.0",
        "open . Licence of its weights: MIT, Apache-2.0",
    ]:
        assert expected in page.text
    assert [b64decode(img["src"].split(",")[1]) for img in page.all("img")] == [b"jpeg"]


def test_bars_lie_at_their_times():
    assert Page(render_report(result([person()]), {}, [], [])).bars() == [(100, 250)]


def test_a_glimpse_at_the_end_of_a_film_is_visible():
    page = Page(render_report(result([person(times=[(10799.5, 10800)])], 10800), {}, [], []))
    assert page.bars() == [(998, 2)]
    assert "under 0.1%" in page.text
    assert "2:59:59.5" in page.text


def test_many_short_appearances_do_not_fill_the_timeline():
    times = [(start, start + 1) for start in range(0, 10000, 10)]
    page = Page(render_report(result([person(times=times)], 10000), {}, [], []))
    assert sum(width for _, width in page.bars()) == pytest.approx(100)


def test_it_refers_to_nothing_outside_itself():
    faces = [UnassignedFace(0, 1, b"")]
    points = [MapPoint(0, 0, "a", 0), MapPoint(1, 1, None, 0)]
    html = render_report(result([person()], strays=1), {"x/a.jpg": b"jpeg"}, points, faces)
    page = Page(html)
    links = [found[key] for _, found in page.elements for key in ("src", "href") if key in found]
    ids = {f"#{found['id']}" for _, found in page.elements if "id" in found}
    assert all(link.startswith("data:") or link in ids for link in links)
    assert not re.search(r"<script|url\(|@import", html)
    assert any(
        meta.get("content", "").startswith("default-src 'none'") for meta in page.all("meta")
    )


@pytest.mark.parametrize(
    "text", ['"><script>alert(1)<\\script>', "<b>{{ 7 * 7 }} &amp;", "ليلى مثال", "W" * 500]
)
def test_users_text_stays_text(text):
    def page(text):
        people = [person(text, text, evidence=[Evidence(kind=text, detail=text)])]
        shown = result(people, source=text, warnings=[text])
        return Page(render_report(shown, {f"x/{text}.jpg": b"jpeg"}, [MapPoint(0, 0, text, 0)], []))

    odd, plain = page(text), page("plain")
    assert [tag for tag, _ in odd.elements] == [tag for tag, _ in plain.elements]
    assert odd.pieces.count(text) == plain.pieces.count("plain") > 0
    assert odd.all("img")[0]["alt"] == f"Headshot of {text}"


def test_a_file_name_that_is_not_utf_8_can_be_saved():
    assert b"caf?.mp4" in render_report(result(source="caf\udce9.mp4"), {}, [], []).encode()


@pytest.mark.parametrize("duration", [0, 0.04, 100_000])
def test_titles_of_any_length_have_a_short_axis(duration):
    page = Page(render_report(result([person(times=[(0, duration)])], duration), {}, [], []))
    assert 1 <= sum(span.get("style", "").startswith("left") for span in page.all("span")) <= 6


def test_a_title_with_no_faces_says_so():
    text = Page(render_report(result(), {}, [], [])).text
    assert "No faces were found" in text
    assert "Map of faces" not in text
    assert "Unassigned" not in text


def test_unassigned_faces_are_counted_in_full_and_shown_in_order():
    faces = [UnassignedFace(70, 79, b""), UnassignedFace(5, 7, b"")]
    text = Page(render_report(result(strays=1200), {}, [], faces)).text
    assert "1,200 tracks belong to no listed person. Shown: the 2 longest" in text
    assert "0:05.0 for 2.0 s 1:10.0 for 9.0 s" in text


def test_the_map_fits_its_frame_and_marks_suggested_names():
    points = [MapPoint(-900, 3, "a", 10), MapPoint(40, 2000, None, 20)]
    page = Page(render_report(result([person(status="suggested")], strays=1), {}, points, []))
    dots = [(float(dot["cx"]), float(dot["cy"])) for dot in page.all("circle")[1:]]
    assert len(set(dots)) == 2
    assert all(0 < x < MAP_WIDTH and 0 < y < MAP_HEIGHT for x, y in dots)
    assert "Ada Example (suggested) at 0:10.0" in page.text
    assert "Unassigned at 0:20.0" in page.text


def test_a_three_hour_film_makes_a_small_page():
    times = [(start, start + 3) for start in range(0, 10800, 108)]
    people = [person(str(n), f"Actor {n}", times) for n in range(150)]
    html = render_report(result(people, 10800), {}, [], [])
    assert html.count("<li>") == 15_000
    assert len(html.encode()) < 1_000_000
