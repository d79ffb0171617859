import json

import pytest
import typer
from typer.testing import CliRunner

from castmark.exports.result import Person, Result, Title, Track
from orchestrator.commands.evaluate import evaluate

ADA = Person(
    id="a", name="Ada", status="confirmed", screen_time=2, headshot="", appearances=[], evidence=[]
)
RESULT = Result(
    title=Title(id="t", source="x.mp4", duration=10),
    shots=[],
    people=[ADA],
    tracks=[Track(start=0, end=2, person="a", boxes=[(0, 0.1, 0.1, 0.3, 0.4)])],
    warnings=[],
).model_dump_json()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    return tmp_path


@pytest.fixture
def title(folder):
    def write(name, faces=2, result=RESULT):
        """The result finds the first two faces."""
        rows = "".join(f"{time},0.1,0.1,0.3,0.4,Ada,1\n" for time in [0, 1, 5, 6, 7, 8][:faces])
        truth = "time,x0,y0,x1,y1,person,seconds\n" + rows
        for path, text in [(f"out/{name}.json", result), (f"truth/{name}.truth.csv", truth)]:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)

    return write


def call(*arguments):
    app = typer.Typer()
    app.command()(evaluate)
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def recalls(run):
    report = json.loads(run.stdout)
    return {t["title"]: t["recall"] for t in report["titles"]}, report["pooled"]["recall"]


def test_it_prints_a_row_for_each_title_and_a_pooled_row(title):
    title("x")
    title("[bold]y\x1b", faces=6)
    run = call("out", "--truth", "truth")
    rows = [" ".join(line.split()) for line in run.stdout.splitlines()]
    assert run.exit_code == 0
    assert "x 1.000 1.000 1.000 - 1.000 0" in rows
    assert "[bold]y\\x1b 1.000 0.333 1.000 0.333 1.000" in rows
    assert "pooled 1.000 0.500 1.000 0.667 1.000" in rows


def test_results_in_sub_folders_pair_with_truth_in_the_same_ones(title):
    title("a/x.v2")
    title("b/x.v2", faces=4)
    run = call("out", "out/a/x.v2.json", "--truth", "truth", "--json")
    assert recalls(run) == ({"a/x.v2": 1, "b/x.v2": 0.5}, 4 / 6)


def test_one_result_takes_a_truth_file_of_any_name(title):
    title("x")
    title("y", faces=4)
    assert recalls(call("out/x.json", "--truth", "truth/y.truth.csv", "--json"))[0] == {"x": 0.5}


def test_suggested_names_are_counted_apart(title):
    title("x", result=RESULT.replace("confirmed", "suggested"))
    pooled = json.loads(call("out", "--truth", "truth", "--json").stdout)["pooled"]
    assert (pooled["recall"], pooled["recall_suggested"]) == (0, 1)


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("out/bad.json", None, "cannot read it"),
        ("out/bad.json", RESULT[:50].encode(), "not a result: Invalid JSON"),
        ("out/bad.json", b"\xff\xd8", "not UTF-8"),
        ("out/bad.json", b"{}", "title: Field required"),
        ("out/bad.json", RESULT.replace('"id":"a"', '"id":"b"').encode(), "tracks.0: person 'a'"),
        ("truth/bad.truth.csv", None, "cannot read this truth file"),
        ("truth/bad.truth.csv", b"a,b", "line 1: the header lacks"),
    ],
)
def test_a_bad_file_fails_alone(title, folder, path, content, cause):
    title("bad")
    title("good")
    (folder / path).unlink()
    if content:
        (folder / path).write_bytes(content)
    run = call("out/bad.json", "out/good.json", "--truth", "truth", "--json")
    [line] = run.stderr.splitlines()
    assert line.startswith(f"{path}: {cause}")
    assert run.exit_code == 1
    assert recalls(run) == ({"good": 1}, 1)
    assert [failure["file"] for failure in json.loads(run.stdout)["failed"]] == [path]


def test_a_folder_with_no_results_fails():
    run = call(".", "--truth", ".")
    assert (run.exit_code, run.stdout) == (1, "")
    assert "no .json in it" in run.stderr


@pytest.mark.parametrize(
    "line", ["out", "--truth truth", "out --truth nowhere", "out --truth truth/x.truth.csv"]
)
def test_a_wrong_call_exits_2(title, line):
    title("x")
    title("y")
    assert call(*line.split()).exit_code == 2
