import pytest

from tests.media.soundtracks import sound_of


@pytest.fixture(scope="session")
def narration(examples):
    return sound_of(examples / "sample.mp4")
