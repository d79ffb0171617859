import os
import shutil
from pathlib import Path

import pytest

from castmark.sources.search import Access, open_search
from castmark.sources.web import SourceError
from tests.sources.test_photos import fill


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "results").mkdir()
    return tmp_path / "results"


@pytest.fixture
def search(folder, pace, monkeypatch):
    monkeypatch.chdir(folder.parent)
    return open_search("folder:results/", Access(), pace)


def test_the_top_files_come_in_name_order(search, folder):
    names = [f"Zoe\u0308_Example/{number:03}.jpg" for number in range(105)]
    fill(
        folder,
        *reversed(names),
        *(f"Zoe\u0308_Example/{n}" for n in ("._0.jpg", "0.txt", "0.heic")),
    )
    found = list(search.pictures("ZOË example", {}))
    assert [(each.rank, each.origin) for each in found] == list(enumerate(names[:100]))
    assert found[0].data == names[0].encode()
    assert search.spec == f"folder:{folder.resolve()}"


def test_a_name_never_leads_out_of_the_folder(search, folder):
    fill(folder.parent, "other/1.jpg", "1.jpg", "results/Ada/1.jpg")
    for name in (
        "..",
        ".",
        "",
        "../other",
        str(folder.parent / "other"),
        "Ada/..",
        "A\0",
        "a" * 999,
    ):
        assert list(search.pictures(name, {})) == []


def test_a_key_changes_with_that_names_files_only(search, folder):
    keys = [search.key("Ada", {})]
    fill(folder, "Ada/1.jpg")
    keys.append(search.key("Ada", {}))
    (folder / "Ada/1.jpg").write_text("another picture")
    keys.append(search.key("Ada", {}))
    fill(folder, "Bob/1.jpg")
    assert len(set(keys)) == 3
    assert search.key("ada", {}) == keys[-1]


def test_the_folder_is_listed_once_for_all_names(folder, pace, monkeypatch):
    fill(folder, *(f"Name {number}/1.jpg" for number in range(30)))
    os.utime(folder, (0, 0))
    listed, iterdir = [], Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda path: listed.append(path) or iterdir(path))
    for number in range(30):
        assert list(open_search(f"folder:{folder}", Access(), pace).pictures(f"name {number}", {}))
    assert len(listed) == 1


def test_a_folder_that_went_away_is_not_no_results(search, folder):
    shutil.rmtree(folder)
    with pytest.raises(SourceError) as caught:
        list(search.pictures("Ada", {}))
    assert caught.value.lasting
