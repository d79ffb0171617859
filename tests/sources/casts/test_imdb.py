import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from castmark.errors import SetupError
from castmark.naming.cast import CastMember
from castmark.sources.casts import check_cast_source, datasets, look_up_cast
from castmark.sources.web import Access

FILES = {
    "title.basics": r"""tconst|titleType|primaryTitle|originalTitle|isAdult|startYear|endYear
tt1000000|tvSeries|The "Café|Кафе|0|1994|\N
tt1000001|movie|The Cafe|The Cafe|0|\N|\N
tt1000002|tvEpisode|The Cafe|The Cafe|0|1994|\N""",
    "title.episode": r"""tconst|parentTconst|seasonNumber|episodeNumber
tt0000002|tt1000000|1|1
tt10000003|tt1000000|2|1
tt1000004|tt1000000|\N|\N
tt1000005|tt10000000|1|1""",
    "title.principals": r"""tconst|ordering|nconst|category|job|characters
tt0000002|1|nm0000002|actor|\N|["Nurse \"Bo\"","Twin"]
tt0000002|2|nm0000001|actress|\N|["Doctor"]
tt0000002|3|nm0000004|director|\N|\N
tt10000000|1|nm0000004|actor|\N|["Elsewhere"]
tt10000003|1|nm10000003|self|\N|["Self - Guest"]
tt1000000|1|nm0000001|actress|\N|["Doctor"]
tt1000004|1|nm0000009|actor|\N|\N
tt1000005|1|nm0000004|actor|\N|\N""",
    "name.basics": r"""nconst|primaryName|birthYear
nm0000001|Zoë Example|1960
nm0000002|Bo Example|\N
nm0000004|Di Example|\N
nm10000003|Bo Example|\N""",
}
ZOE = CastMember("Zoë Example", {"imdb": "nm0000001"}, ("Doctor",))
BO = CastMember("Bo Example", {"imdb": "nm0000002"}, ('Nurse "Bo"', "Twin"))
OTHER_BO = CastMember("Bo Example", {"imdb": "nm10000003"})


@pytest.fixture(params=[".tsv", ".tsv.gz"])
def look_up(request, tmp_path, pace):
    for name, text in FILES.items():
        data = text.replace("|", "\t").encode()
        packed = gzip.compress(data + b"\n") if request.param.endswith("gz") else data
        (tmp_path / (name + request.param)).write_bytes(packed)
    return lambda name, season=None: look_up_cast(f"imdb:{tmp_path}", name, season, Access(), pace)


def test_a_season_is_the_regulars_and_its_episodes(look_up):
    assert look_up("the cafe", 1) == [ZOE, BO]
    assert look_up("the cafe", 2) == [ZOE, OTHER_BO]


@pytest.mark.parametrize("name", ["The Cafe (1994)", "КАФЕ", "tt1000000", "Cafe (tt1000000)"])
def test_no_season_is_all_episodes(look_up, name):
    assert look_up(name) == [ZOE, BO, OTHER_BO]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        (
            "The Cafe",
            r"\(1994\) \[tt1000000, tvSeries\]; The Cafe \[tt1000001, movie\]\. .*--series",
        ),
        ("Cafe", "no such programme"),
        ("tt7654321", "no programme with this id"),
    ],
)
def test_an_ambiguous_or_unknown_name_is_reported(look_up, name, said):
    with pytest.raises(SetupError, match=said):
        look_up(name)


def test_a_missing_or_damaged_file_is_named(look_up, tmp_path):
    [path] = tmp_path.glob("title.principals*")
    whole = path.read_bytes()
    for data in (whole[:-12], whole[:12] + b"\xff" * 99, b"<html>", b""):
        path.write_bytes(data)
        with pytest.raises(SetupError, match=r"title\.principals.*download it again"):
            look_up("tt1000000")
    path.unlink()
    with pytest.raises(SetupError, match=r"holds no title\.principals"):
        check_cast_source(f"imdb:{tmp_path}", Access())


IDS = st.sampled_from(["tt1000000", "tt10000000", "tt100000000", "tt100000001", "nm1000000"])


@given(st.lists(IDS, max_size=30), st.sets(IDS), st.integers(16, 80))
def test_rows_are_found_wherever_blocks_end(tmp_path_factory, ids, wanted, block):
    path = tmp_path_factory.getbasetemp() / "table.tsv"
    rows = [[each, str(number)] for number, each in enumerate(ids)]
    path.write_text("\n".join("\t".join(row) for row in [["id", "number"], *rows]))
    table = datasets.Table(path, ("id", "number"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(datasets, "BLOCK", block)
        assert list(table.rows_of(wanted)) == [row for row in rows if row[0] in wanted]
        assert list(table.rows_matching(b"\t")) == rows
