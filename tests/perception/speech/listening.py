from itertools import pairwise

from castmark.media.audio import RATE
from castmark.perception.speech.transcribing import transcribe


def reader(audio):
    return lambda start, end: audio[round(start * RATE) : round(end * RATE)]


def listen(audio, transcriber, borders=(), language=None):
    """The utterances of tasks that meet at `borders`."""
    return [
        utterance
        for start, end in pairwise([0, *borders, len(audio) / RATE])
        for utterance in transcribe(reader(audio), start, end, transcriber, language)
    ]


def words_of(utterances):
    return [word for utterance in utterances for word in utterance.words]
