import pytest

from castmark.errors import InputError
from castmark.evaluation.truth_file import read_truth

HEADER = "time,x0,y0,x1,y1,person,seconds\n"
FIRST = "0.5,0.1,0.2,0.3,0.4,Zoë Example,0.125\n"
SECOND = "1.5,0.5,0.5,0.75,1,p2,0.25\n"
PLAIN = HEADER + FIRST + SECOND

SAVED = {
    "plain": PLAIN,
    "byte order mark": "\ufeff" + PLAIN,
    "Windows line ends": PLAIN.replace("\n", "\r\n"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "tabs": PLAIN.replace(",", "\t"),
    "decimal commas": "sep=;\n" + PLAIN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": HEADER + '"0,5","0,1","0,2","0,3","0,4",Zoë Example,"0,125"\n'
    '"1,5","0,5","0,5","0,75",1,p2,"0,25"\n',
    "capitals and spaces": PLAIN.upper().replace(",", " , "),
    "decomposed accents": PLAIN.replace("ë", "e\u0308"),
    "blank rows": HEADER + "\n" + FIRST + ",,,,,,\n" + SECOND + "  \n",
    "a title": 'Labels for "x, by time; person\n\n' + PLAIN,
    "unsorted": HEADER + SECOND + FIRST,
    "other columns": 'person,"note, if any",seconds,time,x0,x1,y0,y1\n'
    'Zoë Example,"two\nlines",0.125,0.5,0.1,0.3,0.2,0.4\np2,,0.25,1.5,0.5,0.75,0.5,1\n',
}

REFUSED = {
    "": "line 1: the header lacks time",
    FIRST: "line 1: the header lacks time",
    "Title\ntime,x0,y0,x1,y1,who,seconds\n": "line 2: the header lacks person;",
    "time," + HEADER: "line 1: two columns are named time",
    PLAIN + "2,100,50,180,150,p2,1": "line 4: the box holds 180, which looks like pixels",
    PLAIN + "\n2,0.5,0.5,0.1,0.1,p2,1": "line 5: the box is empty",
    PLAIN + "0:02,0,0,1,1,p2,1": "line 4: time is '0:02'",
    PLAIN + "2,nan,0,1,1,p2,1": "line 4: x0 is 'nan'",
    PLAIN + "2,0,0,1,1,,1": "line 4: person is empty",
    PLAIN + "2,0,0,1,1,p2,0": "line 4: seconds is 0",
    PLAIN + "-2,0,0,1,1,p2,1": "line 4: time -2 lies outside the title",
    PLAIN + "1500,0,0,1,1,p2,1": "line 4: time 1500 lies outside the title",
    PLAIN + "2,0,0,1": "line 4: 4 cells under a header of 7",
    PLAIN + "2,0,0,1,1,Example, Zoë,1": "line 4: 8 cells under a header of 7",
    PLAIN + '"1,250",0,0,1,1,p2,1': "line 4: numbers hold both '.' (line 2) and ',' (line 4)",
    PLAIN + FIRST: "line 4: it repeats line 2",
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_truth(tmp_path, form):
    path = tmp_path / "x.truth.csv"
    path.write_bytes(SAVED[form].encode())
    truth = read_truth(path)
    assert truth.times.tolist() == [0.5, 1.5]
    assert truth.boxes.tolist() == [[0.1, 0.2, 0.3, 0.4], [0.5, 0.5, 0.75, 1]]
    assert truth.identities == ["zoë example", "p2"]
    assert truth.seconds == [0.125, 0.25]


@pytest.mark.parametrize(("text", "cause"), REFUSED.items(), ids=REFUSED.values())
def test_a_doubtful_file_is_refused_with_its_line_and_cause(tmp_path, text, cause):
    path = tmp_path / "x.truth.csv"
    path.write_bytes(text.encode())
    with pytest.raises(InputError) as refusal:
        read_truth(path, duration=60)
    assert str(refusal.value).startswith(f"{path}: {cause}")


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1)])
def test_other_encodings_are_refused_not_guessed(tmp_path, encoding, line):
    path = tmp_path / "x.truth.csv"
    path.write_bytes(PLAIN.encode(encoding))
    with pytest.raises(InputError, match=f"line {line}: not UTF-8 text; save it as CSV UTF-8"):
        read_truth(path)


def test_a_header_alone_is_a_title_with_no_faces(tmp_path):
    path = tmp_path / "x.truth.csv"
    path.write_text(HEADER)
    assert read_truth(path).boxes.shape == (0, 4)
