import numpy as np
import pytest
from numpy.testing import assert_allclose

from rts.client.camera import MAX_ZOOM, Camera


def camera(size=(200, 100)):
    return Camera(size, (1280, 720), inset=120, zoom=20)


def test_the_centre_is_midway_above_the_hud_and_south_is_down():
    assert_allclose(camera().to_screen([(100, 50), (101, 52)]), [(640, 420), (660, 380)])
    assert_allclose(camera().to_world((660, 380)), (101, 52))
    assert camera().visible == (68, 35, 132, 71)


def test_panning_is_in_screen_pixels():
    view = camera()
    view.pan(40, 20)
    assert_allclose(view.centre, (102, 49))


def test_the_maps_corners_can_be_brought_clear_of_the_hud():
    view = camera()
    view.look_at((999, 999))
    assert_allclose(view.to_screen((200, 100)), (1280, 120))
    view.look_at((-5, -5))
    assert_allclose(view.to_screen((0, 0)), (0, 720))


@pytest.mark.parametrize("factor", [0.9, 1.5, 100])
def test_zooming_keeps_the_ground_under_the_cursor(factor):
    view = camera()
    ground = view.to_world((300, 500))
    view.zoom_by(factor, (300, 500))
    assert view.zoom == min(20 * factor, MAX_ZOOM)
    assert_allclose(view.to_screen(ground), (300, 500))


@pytest.mark.parametrize("size", [(3, 3), (200, 100), (3, 2048), (2048, 2048)])
def test_zooming_right_out_shows_the_whole_map_in_the_middle(size):
    view = camera(size)
    view.zoom_by(1e-9, (0, 0))
    left, top, right, bottom = view.visible
    assert max(left, top) < 1e-9
    assert_allclose((right + left, bottom - view.inset / view.zoom + top), size)


@pytest.mark.parametrize("size", [(3, 3), (64, 16), (2048, 2048)])
def test_no_moves_lose_the_map(size):
    random = np.random.default_rng(0)
    view = camera(size)
    for _ in range(200):
        window, view.inset = tuple(random.choice([0, 100, 1024, 3840], 2)), random.choice([0, 160])
        view.resize(window)
        view.zoom_by(random.lognormal(), random.uniform(0, 1000, 2))
        view.pan(*random.normal(0, 2000, 2))
        assert view.min_zoom <= view.zoom <= MAX_ZOOM
        left, top = view.visible[:2]
        for low, high, side in zip((left, top), 2 * view.centre - (left, top), size, strict=True):
            assert (low > -1e-6 and high < side + 1e-6) or low + high == pytest.approx(side)
        points = random.uniform(0, 50, (4, 2))
        assert_allclose(view.to_world(view.to_screen(points)), points, atol=1e-6)
