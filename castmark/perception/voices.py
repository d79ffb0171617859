"""Turns speech into embeddings of the voice, with CAM++."""

import math
from pathlib import Path

import kaldi_native_fbank
import numpy as np
from onnxruntime import InferenceSession

from castmark.arrays import Floats, unit
from castmark.media.audio import RATE
from castmark.perception.networks import blaming
from castmark.perception.runtime import Device, open_session, resolve_device

MEL_BANDS = 80
# Less speech than this says more about the words than about the voice.
SHORTEST_SECONDS = 1.0
# The network's memory grows with its input, so longer speech is embedded in parts.
LONGEST_SECONDS = 6.0
# Every silence gives one and the same embedding. This is -80 dB of full scale.
SILENCE = 1e-4


class VoiceEmbedder:
    def __init__(self, session: InferenceSession) -> None:
        self._session = session
        self._input = session.get_inputs()[0].name
        # Running once also makes a wrong file fail here, not in the middle of a title.
        self.dimensions = len(self._forward(np.zeros(RATE, np.float32)))

    def embed(self, audio: Floats) -> Floats | None:
        """Of length 1, for 16 kHz mono from -1 to 1. None if it is too short or silent."""
        if len(audio) < SHORTEST_SECONDS * RATE:
            return None
        parts = np.array_split(audio, math.ceil(len(audio) / (LONGEST_SECONDS * RATE)))
        embeddings = [unit(self._forward(part)) for part in parts if part.std() > SILENCE]
        return unit(np.sum(embeddings, axis=0)) if embeddings else None

    def _forward(self, audio: Floats) -> Floats:
        bands = _filter_bank(audio)
        centred = bands - bands.mean(axis=0)
        embedding: Floats = self._session.run(None, {self._input: centred[None]})[0][0]
        return embedding


def load_voices(folder: Path, device: Device) -> VoiceEmbedder:
    resolved = resolve_device(device)
    with blaming(path := folder / "model.onnx"):
        return VoiceEmbedder(open_session(path, resolved))


def _filter_bank(audio: Floats) -> Floats:
    """(frames, MEL_BANDS) of log energy, 100 frames a second."""
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.samp_freq = RATE
    options.frame_opts.dither = 0
    options.mel_opts.num_bins = MEL_BANDS
    bank = kaldi_native_fbank.OnlineFbank(options)
    bank.accept_waveform(RATE, audio.tolist())
    bank.input_finished()
    return np.array([bank.get_frame(i) for i in range(bank.num_frames_ready)], np.float32)
