from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
import skimage.data
from onnx import helper

from castmark.errors import SetupError
from castmark.models.files import locate
from castmark.perception.detectors import load_detector
from castmark.perception.opencv import cv2

PORTRAIT = np.ascontiguousarray(skimage.data.astronaut()[:, :, ::-1])
NOSE = np.array([224, 126])


def group():
    """640x384, with a large, a mirrored and a small face, so that every stride takes part."""
    picture = np.zeros((384, 640, 3), np.uint8)
    picture[:, :320] = cv2.resize(PORTRAIT[20:232, 144:304], (320, 384))
    picture[:256, 320:] = PORTRAIT[:256, 384:64:-1]
    picture[256:, 400:528] = cv2.resize(PORTRAIT, (128, 128), interpolation=cv2.INTER_AREA)
    return picture


@pytest.fixture(scope="module", params=["buffalo_s", "open"])
def files(request, models):
    return locate(request.param, models)


@pytest.fixture(scope="module")
def detector(files):
    return load_detector(files, "cpu")


@pytest.mark.parametrize("long_side", [160, 333, 640])
@pytest.mark.parametrize("shape", [(512, 512), (720, 1280), (1001, 523)])
def test_a_face_is_placed_in_the_pictures_own_pixels(detector, shape, long_side):
    picture = np.zeros((*shape, 3), np.uint8)
    picture[-512:, -512:] = PORTRAIT
    nose = NOSE + shape[::-1] - 512
    faces = detector.detect(picture, long_side, 0.5)
    x0, y0, x1, y1 = faces.boxes[0]
    assert x0 < nose[0] < x1 and y0 < nose[1] < y1
    assert 70 < x1 - x0 < 120
    # Within two of the pixels that the network saw, or a twentieth of the face.
    assert np.abs(faces.landmarks[0, 2] - nose).max() < max(2 * max(shape) / long_side, 6)


def test_each_face_is_found_once_best_first_with_landmarks_in_order(detector):
    faces = detector.detect(group(), 640, 0.6)
    assert len(faces) == 3
    assert list(faces.scores) == sorted(faces.scores, reverse=True)
    assert faces.boxes.dtype == faces.landmarks.dtype == faces.scores.dtype == np.float32
    for left_eye, right_eye, nose, left_lip, right_lip in faces.landmarks:
        assert left_eye[0] < nose[0] < right_eye[0] and left_lip[0] < right_lip[0]
        assert left_eye[1] < nose[1] < left_lip[1]


def test_min_score_drops_the_weaker_faces(detector):
    scores = detector.detect(group(), 640, 0.6).scores
    assert list(detector.detect(group(), 640, scores[1:].mean()).scores) == list(scores[:2])


@pytest.mark.parametrize("shape", [(360, 640), (1, 1), (1, 4000), (4000, 2)])
def test_an_empty_picture_gives_empty_arrays(detector, shape):
    faces = detector.detect(np.zeros((*shape, 3), np.uint8), 320, 0.5)
    assert faces.boxes.shape == (0, 4)
    assert faces.landmarks.shape == (0, 5, 2)
    assert faces.scores.shape == (0,)


def test_one_session_sees_every_size_padded_only_to_the_grid(detector, monkeypatch):
    run, sessions, shapes = onnxruntime.InferenceSession.run, set(), []

    def record(session, names, feed):
        sessions.add(session)
        shapes.extend(blob.shape for blob in feed.values())
        return run(session, names, feed)

    monkeypatch.setattr(onnxruntime.InferenceSession, "run", record)
    detector.detect(np.zeros((1080, 1920, 3), np.uint8), 640, 0.5)
    detector.detect(np.zeros((100, 50, 3), np.uint8), 200, 0.5)
    assert shapes == [(1, 3, 384, 640), (1, 3, 224, 128)]
    assert len(sessions) == 1


def test_scrfd_agrees_with_insightface(models):
    from insightface.model_zoo import SCRFD

    files = locate("buffalo_s", models)
    session = onnxruntime.InferenceSession(files.detector, providers=["CPUExecutionProvider"])
    picture = cv2.resize(group(), (1280, 720))
    boxes, landmarks = SCRFD(session=session).detect(picture, (640, 384), det_thresh=0.3)
    faces = load_detector(files, "cpu").detect(picture, 640, 0.3)
    np.testing.assert_allclose(np.column_stack([faces.boxes, faces.scores]), boxes, atol=1e-2)
    np.testing.assert_allclose(faces.landmarks, landmarks, atol=1e-2)


def test_scrfd_exported_with_no_batch_axis_and_fixed_outputs(models, tmp_path, capfd):
    files = locate("buffalo_s", models)
    network = onnx.load(files.detector)
    for output in network.graph.output:
        name, width = output.name, output.type.tensor_type.shape.dim[-1].dim_value
        network.graph.node.append(helper.make_node("Squeeze", [name], [f"{name}_flat"], axes=[0]))
        shape = [2 * (640 // int(name.split("_")[1])) ** 2, width]
        output.CopyFrom(
            helper.make_tensor_value_info(f"{name}_flat", onnx.TensorProto.FLOAT, shape)
        )
    onnx.save(network, tmp_path / "flat.onnx")

    batched, flat = (
        load_detector(replace(files, detector=path), "cpu").detect(group(), 640, 0.5)
        for path in (files.detector, tmp_path / "flat.onnx")
    )
    assert len(flat) == 3
    np.testing.assert_array_equal(flat.boxes, batched.boxes)
    np.testing.assert_array_equal(flat.landmarks, batched.landmarks)
    assert capfd.readouterr() == ("", "")


def test_yunet_agrees_with_opencv(models):
    files = locate("open", models)
    _, rows = cv2.FaceDetectorYN.create(str(files.detector), "", (640, 384), 0.3).detect(group())
    faces = load_detector(files, "cpu").detect(group(), 640, 0.3)
    np.testing.assert_allclose(faces.boxes[:, :2], rows[:, :2], atol=1e-2)
    np.testing.assert_allclose(faces.boxes[:, 2:], rows[:, :2] + rows[:, 2:4], atol=1e-2)
    np.testing.assert_allclose(faces.landmarks.reshape(-1, 10), rows[:, 4:14], atol=1e-2)
    np.testing.assert_allclose(faces.scores, rows[:, 14], atol=1e-4)


@pytest.mark.parametrize("fault", ["empty", "truncated", "text", "recogniser"])
def test_a_file_that_is_not_the_detector_is_named_at_load(files, tmp_path, fault):
    path = tmp_path / "wrong.onnx"
    content = {
        "empty": b"",
        "truncated": files.detector.read_bytes()[:100_000],
        "text": b"<html>Sign in</html>",
        "recogniser": files.recognizer.read_bytes(),
    }
    path.write_bytes(content[fault])
    with pytest.raises(SetupError, match=r"wrong\.onnx: cannot load.*castmark models fetch"):
        load_detector(replace(files, detector=path), "cpu")
