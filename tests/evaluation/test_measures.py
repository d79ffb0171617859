import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from castmark.evaluation.measures import Label, Tally, measure
from castmark.evaluation.truth import Truth

MISSED = "on no track"


def tally(*tracks):
    """Takes (identity, number of faces, label); a face stands for one second."""
    faces = [
        (identity, None if label is MISSED else index)
        for index, (identity, count, label) in enumerate(tracks)
        for _ in range(count)
    ]
    count = len(faces)
    truth = Truth(np.arange(count), np.zeros((count, 4)), [who for who, _ in faces], [1.0] * count)
    return measure(truth, [index for _, index in faces], [label for *_, label in tracks])


def test_clustering_measures_of_a_worked_example():
    measures = tally(
        ("ada", 6, Label(0)),
        ("p1", 1, Label(0)),
        ("ada", 2, Label(1)),
        ("-", 1, Label(1)),
        ("p1", 3, Label(2)),
        ("-", 2, Label(3)),
        ("ada", 1, None),
        ("ada", 1, MISSED),
    ).measures()
    assert measures["found"] == 13 / 14
    assert measures["wcp"] == 11 / 15
    assert measures["tc"] == 12 / 14
    assert measures["coverage"] == 8 / 10
    assert measures["per_actor"] == 4 / 2
    assert measures["impurity"] == 1


def test_naming_measures_of_a_worked_example():
    measures = tally(
        ("ada", 4, Label(0, "ADA", confidence=0.9)),
        ("p1", 2, Label(0, "ADA", confidence=0.6)),
        ("ada", 2, Label(0, "ADA", confidence=0.3)),
        ("ada", 2, MISSED),
        ("bo", 3, Label(1, "Bo", suggested=True)),
    ).measures()
    assert measures["precision"] == 6 / 8
    assert measures["recall"] == 6 / 11
    assert measures["accuracy"] == 6 / 9
    assert measures["class_recall"] == 1 / 2
    assert measures["map"] == pytest.approx((4 * 4 / 4 + 2 * 6 / 8) / 8 / 2)
    assert measures["precision_suggested"] == 9 / 11
    assert measures["recall_suggested"] == 9 / 11


@pytest.mark.parametrize(
    ("right", "wrong", "expected"),
    [(0.9, 0.1, 1), (0.1, 0.9, 0.5), (None, None, 0.5), (-1, None, 1)],
)
def test_map_ranks_by_confidence(right, wrong, expected):
    tracks = [("ada", 1, Label(0, "Ada", False, right)), ("p1", 1, Label(0, "Ada", False, wrong))]
    assert tally(*tracks).measures()["map"] == expected


def test_pooling_weighs_titles_by_their_faces():
    titles = [tally(("ada", 9, Label(0))), tally(("ada", 1, MISSED))]
    assert sum(titles, Tally()).measures()["found"] == 0.9


def test_ratios_with_nothing_to_count_are_none():
    assert set(tally().measures().values()) == {0, None}
    assert tally(("p1", 3, Label(0))).measures()["recall"] is None


labels = st.builds(
    Label, st.integers(0, 2), st.sampled_from([None, "Ada", "Bo"]), st.booleans(), st.floats(-1, 1)
)
tracks = st.tuples(
    st.sampled_from(["ada", "bo", "p1", "-"]), st.integers(1, 6), labels | st.just(MISSED)
)


@given(st.lists(tracks, max_size=12))
def test_measures_bound_each_other(tracks):
    m = {name: value or 0 for name, value in tally(*tracks).measures().items()}
    assert 0 <= m["map"] <= m["class_recall"] <= 1
    assert m["recall"] <= min(m["accuracy"], m["recall_suggested"]) <= 1
    assert m["tc"] <= m["found"] <= 1
    assert max(m["actors"], m["impurity"]) <= m["clusters"]
