import pytest

from castmark.naming.mentions import Mention, find_mentions
from castmark.perception.speech.words import Utterance, Word

KNOWN = ["Jeff Steen", "JD Vance", "Will Bee", "Cher", "Ada Stone", "王小明"]


def mentions(marked, known=KNOWN, language="en"):
    """Each word lasts a second. The tagger finds what stands in [brackets]."""
    text, spans = "", []
    for place, piece in enumerate(marked.replace("]", "[").split("[")):
        if place % 2:
            spans.append((len(text), len(text) + len(piece)))
        text += piece
    words = [Word(second, second + 1, word) for second, word in enumerate(text.split())]
    return find_mentions([Utterance(0, len(words), language, words)], lambda _: [spans], known)


def test_a_mention_has_the_known_spelling_its_own_times_and_its_sentence():
    assert mentions("Welcome back. I'm Dr. [Jeff Steam], your guide. Ask [Bo Roe]! Now.") == [
        Mention("Jeff Steen", 4, 6, "I'm Dr. Jeff Steam, your guide.", True),
        Mention("Bo Roe", 9, 11, "Ask Bo Roe!", False),
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("We met Jay Dee Fance's team.", ["JD Vance"]),
        ("We met J. D. Vance and Ada Stone.", ["JD Vance", "Ada Stone"]),
        ("We met Senator [Jeff] Stine.", ["Jeff Steen"]),
        ("we met jeff steen", ["Jeff Steen"]),
        ("我 是 王 小 明。", ["王小明"]),
        ("We met [Jeff] and [Cher].", ["Cher"]),
        ("We met [Mary Ada Stone].", ["Mary Ada Stone"]),
        ("We met [Ada Stone] Jr. there.", ["Ada Stone Jr"]),
        ("Will be there soon, and it will be fine.", []),
        ("Thanks, Ada. Stone is next. Ada, Stone.", []),
        ("We met Dr. [Steen].", []),
        ("I'm Dr. [Steen], and I ask for your vote.", ["Jeff Steen"]),
        ("I'm Dr. [Steen Olsen].", ["Steen Olsen"]),
        ("", []),
    ],
)
def test_names_are_found_whole_or_not_at_all(text, names):
    assert [mention.name for mention in mentions(text)] == names


def test_what_fits_two_known_names_takes_neither():
    known = ["Jeff Steen", "Jeff Stein", "Ann Steen"]
    assert [m.name for m in mentions("I'm [Jeff Stine]. I'm Dr. [Steen].", known)] == ["Jeff Stine"]
    assert [m.name for m in mentions("[Jeff Stine]", ["Jeff Steen", "Jeff Q. Steen"])] == [
        "Jeff Q. Steen"
    ]


def test_a_sentence_with_no_end_is_cut_between_words():
    (mention,) = mentions("on and " * 200 + "[Bo Roe] " + "on and " * 200)
    assert mention.start == 400
    assert 300 < len(mention.words) < 420
    assert set(mention.words.split()) == {"on", "and", "Bo", "Roe"}


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "I'm X."),
        ("en", "I\u2019m X and I approve this message."),
        ("en", "For the evening news, I am X."),
        ("en", "Hello, my name is X, what's yours?"),
        ("en", "I'm your host, X."),
        ("en", "I'm X and today's show is about bees."),
        ("en", "He said no. I'm X."),
        ("en", "This is X, reporting from Denver."),
        ("en", "Hey guys, X here."),
        ("en", "X here with another recipe."),
        ("es", "Hola, soy X."),
        ("es", "Me llamo X."),
        ("fr", "Bonjour, je m'appelle X."),
        ("de", "Ich heiße X."),
        ("it", "Ciao, sono X."),
        ("pt", "Eu sou a X."),
        ("nl", "Ik ben X."),
        ("ru", "Меня зовут X."),
        ("sv", "I'm X."),
    ],
)
def test_speakers_who_name_themselves(language, text):
    (mention,) = mentions(text.replace("X", "[Bo Roe]"), language=language)
    assert mention.introduction


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "This is X."),
        ("en", "And this is X, our guest."),
        ("en", "This is X, and I'm her brother."),
        ("en", "I'm X's mother."),
        ("en", "I'm X School's head."),
        ("en", "I'm X and Ann's mother."),
        ("en", "I'm with X."),
        ("en", "I'm here with X."),
        ("en", "I'm not X."),
        ("en", "He said I'm X."),
        ("en", "She goes, hi, I'm X."),
        ("en", 'The sign is "Hello. I\'m X".'),
        ("en", "If I'm X, I take the deal."),
        ("en", "People think I'm X."),
        ("en", "So I'm X?"),
        ("en", "We have X here."),
        ("en", "X here is our expert."),
        ("en", "X here with us tonight."),
        ("en", "Is X here?"),
        ("en", "His name is X."),
        ("en", "We sell soy X."),
        ("es", "No soy X."),
        ("es", "Soy la madre de X."),
        ("fr", "Il a dit je suis X."),
        ("de", "Ich bin X Mutter."),
        ("it", "Gli ospiti sono X e lei."),
    ],
)
def test_names_that_are_someone_elses(language, text):
    (mention,) = mentions(text.replace("X", "[Bo Roe]"), language=language)
    assert not mention.introduction
