from pathlib import Path
from uuid import uuid4

from castmark.exports.places import free_folder, plan_folders, stem_of


def test_only_videos_whose_stems_collide_get_sub_folders():
    videos = [
        Path(name)
        for name in ("/v/s1/e/x.mp4", "/v/s2/e/X.mp4", "/v/y.mov", "/v/y.mp4", "/v/z.mp4")
    ]
    folders = plan_folders(videos, Path("out"))
    assert [str(folders[video]) for video in videos] == [
        "out/s1/e",
        "out/s2/e",
        "out/mov",
        "out/mp4",
        "out",
    ]


def test_a_stem_never_leads_out_of_the_folder():
    assert stem_of(Path("...mp4")).strip(".")


def test_a_file_of_the_users_own_is_not_overwritten(tmp_path):
    (tmp_path / "x.json").write_text('{"their": "sidecar"}')
    assert free_folder(tmp_path, Path("/films/x.mp4"), uuid4()) == (tmp_path / "films", None)
