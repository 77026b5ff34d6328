"""Draws into a real window, and reads the pixels back."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from rts.client.art import PLAYER_COLOURS, SHAPES
from rts.client.camera import Camera

WIDTH, HEIGHT = 384, 256
MIDDLE = (20, 15)
BLUE, RED = (list(PLAYER_COLOURS).index(name) for name in ("blue", "red"))


@pytest.fixture(scope="module")
def render(display):
    import pyglet

    import rts.client.render.minimap  # noqa: F401
    from rts.client import render

    window = pyglet.window.Window(WIDTH, HEIGHT)
    yield render
    window.close()


@pytest.fixture
def stage(render):
    return Stage(render, grass(40, 30))


class Stage:
    def __init__(self, render, tiles, viewport=(WIDTH, HEIGHT)):
        self.render = render
        self.renderer = render.renderer.Renderer(tiles)
        self.camera = Camera(tiles.shape[::-1], viewport)

    def bodies(self, shape="tank", at=MIDDLE, facing=(1, 0), radius=0.7, colour=BLUE, **more):
        at = np.reshape(at, (-1, 2)).astype(float)
        columns = (np.full(len(at), value) for value in (radius, SHAPES.index(shape), colour))
        return self.render.Bodies(at, np.tile(facing, (len(at), 1)), *columns, **more)

    def shot(self, bodies=None, now=0.0, overlay=None, minimap=None):
        """The frame as (height, width, 3), bottom row first."""
        from pyglet import gl

        bodies = bodies or self.bodies(at=[])
        self.renderer.draw(self.camera, bodies, now, overlay)
        if minimap:
            minimap.draw(self.camera, bodies, now)
        pixels = np.empty((HEIGHT, WIDTH, 4), np.uint8)
        gl.glReadPixels(0, 0, WIDTH, HEIGHT, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return pixels[..., :3].astype(int)

    def at(self, picture, point):
        x, y = self.camera.to_screen(point).astype(int)
        return picture[y, x]

    def changes(self, before, after):
        """The points of the world where two frames differ."""
        return self.camera.to_world(np.argwhere(np.abs(before - after).max(axis=2) > 12)[:, ::-1] + 0.5)


def grass(width, height):
    return np.full((height, width), ord("."), np.uint8)


def patchwork(width, height):
    return np.random.default_rng(0).choice(np.frombuffer(b"....GS@OTW", np.uint8), (height, width))


def count(picture, colour):
    return (np.abs(picture - colour).max(axis=2) < 45).sum()


@pytest.mark.parametrize("letter", "@OTWGS")
def test_ground_is_painted_on_its_own_tiles(stage, letter):
    before = stage.shot()
    tiles = grass(40, 30)
    tiles[13:15, 21:24] = ord(letter)
    stage.renderer.set_terrain(tiles)
    changed = stage.changes(before, stage.shot())
    assert (np.abs(changed - (22.5, 14)) < (1.5, 1)).all(axis=1).sum() > 0.5 * 6 * 32**2
    assert (np.abs(changed - (22.5, 14)) < (3, 2.5)).all()  # shadows and beaches reach further


def test_the_shore_keeps_the_middle_of_every_tile_on_its_own_side(render):
    wet = np.random.default_rng(2).random((8, 12)) < 0.5
    stage = Stage(render, np.where(wet, ord("W"), ord(".")).astype(np.uint8))
    x, y = stage.camera.to_screen(np.argwhere(np.ones_like(wet))[:, ::-1] + 0.5).astype(int).T
    middles = stage.shot()[y, x]
    assert ((middles[:, 2] > middles[:, 0] + 15) == wet.ravel()).all()


@pytest.mark.parametrize("size", [(3, 3), (5, 301), (2048, 2048)])
def test_any_map_shows_water_in_its_far_corner_at_any_zoom(render, size):
    tiles = grass(*size)
    tiles[-size[1] // 2 :, -size[0] // 2 :] = ord("W")
    stage = Stage(render, tiles)
    stage.renderer.set_fog(tiles > 0, tiles > 0)
    for factor in 1e9, 1e-9:
        stage.camera.zoom_by(factor)
        stage.camera.look_at(size)
        red, green, blue = stage.at(stage.shot(), np.subtract(size, max(0.5, 1.5 / stage.camera.zoom)))
        assert blue > green > red


def test_fog_dims_the_explored_and_darkens_the_rest_but_leaves_it_legible(stage):
    clear = stage.shot()
    x = np.indices((30, 40))[1]
    stage.renderer.set_fog(x < 18, x < 22)
    fogged = stage.shot()
    seen, explored, unknown = (stage.at(fogged, (x, 15)).sum() / stage.at(clear, (x, 15)).sum() for x in (15, 20, 25))
    assert seen == pytest.approx(1, abs=0.02)
    assert 0.8 > explored > unknown + 0.1 > 0.35


def test_fog_fades_by_the_callers_clock(stage):
    everywhere = np.ones((30, 40), bool)
    stage.renderer.set_fog(everywhere, everywhere, 0.0)
    stage.renderer.set_fog(~everywhere, everywhere, 5.0)
    start, midway, end, later = (stage.shot(now=now).mean() for now in (5.0, 5.1, 5.25, 9.0))
    assert start > midway > end == later


def test_a_frame_does_not_depend_on_the_frames_before_it(render):
    random = np.random.default_rng(1)
    tiles = patchwork(70, 50)
    kept, fresh = Stage(render, tiles), Stage(render, tiles)
    fresh.camera = kept.camera
    y, x = np.indices(tiles.shape)
    for step in range(40):
        now = step * 0.1
        kept.camera.pan(*random.normal(0, 40, 2) * random.choice([0, 1, 1, 8]))
        kept.camera.zoom_by(random.choice([1, 1, 1, 1, 1, 0.7, 1.3]))
        for _ in range(random.choice([0, 0, 1, 1, 2])):
            eye = kept.camera.centre + random.normal(0, 2, 2)
            visible = np.hypot(x - eye[0], y - eye[1]) < 2
            for stage in kept, fresh:
                stage.renderer.set_fog(visible, x < 35, now)
        fresh.renderer.set_terrain(tiles)
        assert np.abs(kept.shot(now=now) - fresh.shot(now=now)).max() <= 6, step


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape not in ("field", "rich_field", "vent", "rocks")])
def test_a_body_is_drawn_at_its_place_in_its_colour(stage, shape):
    picture = stage.shot(stage.bodies(shape, (22, 14), radius=1, colour=RED))
    assert_allclose(stage.changes(stage.shot(), picture).mean(axis=0), (22, 14), atol=0.3)
    assert count(picture, PLAYER_COLOURS["red"]) > 100
    assert count(picture, PLAYER_COLOURS["blue"]) < 20


def test_the_ground_goes_on_in_shadow_past_the_edge_and_follows_the_fog_there(stage):
    stage.camera.inset = 100
    stage.camera.look_at((0, 1e6))
    lit = stage.shot()
    assert 0.5 < lit[70:90].mean() / lit[110:130].mean() < 0.7
    everywhere = np.ones(stage.camera.map_size[::-1], bool)
    for visible in everywhere, ~everywhere:
        stage.renderer.set_fog(visible, everywhere)
        fogged = stage.shot()
    assert fogged[:60].mean() < 0.8 * lit[:60].mean()


def test_a_gun_points_along_the_facing_and_a_building_stays_upright(stage):
    """A tank's muzzle is 1.58 radii ahead and its tracks 1 behind, in an outline of 0.065. Shadows fall southeast."""
    from rts.client.render.sprite_rows import UNIT_SCALE

    for facing, shadow_ahead, shadow_behind in ((0, 1), 0.1, 0), ((-1, 0), 0, 0.07):
        offsets = stage.changes(stage.shot(), stage.shot(stage.bodies(facing=facing, radius=1))) - MIDDLE
        reach = (offsets @ facing).max() - shadow_ahead, -(offsets @ facing).min() - shadow_behind
        assert reach == pytest.approx((1.645 * UNIT_SCALE, 1.065 * UNIT_SCALE), abs=1.5 / stage.camera.zoom)
    for shape, turns in ("turret", True), ("factory", False):
        east, south = (stage.shot(stage.bodies(shape, facing=facing, radius=1)) for facing in ((1, 0), (0, 1)))
        assert bool(len(stage.changes(east, south))) == turns


@pytest.mark.parametrize(
    ("shape", "state"),
    [
        ("worker", {"carrying": True}),
        ("tank", {"selected": 1}),
        ("tank", {"hit": True}),
        ("gunship", {"flying": True}),
        ("base", {"built": 0.4}),
        ("base", {"progress": 0.0}),
        ("base", {"remembered": True}),
        ("field", {"fullness": 0.2}),
    ],
)
def test_each_state_shows_on_its_own_body_only(stage, shape, state):
    places = [(-50, 15), (17, 15), (23, 15)]  # the first is culled, which must not shift the columns
    plain = stage.bodies(shape, places)
    columns = {name: np.array([value, getattr(plain, name), value]) for name, value in state.items()}
    changed = stage.changes(stage.shot(plain), stage.shot(stage.bodies(shape, places, **columns)))
    assert len(changed) > 30
    assert changed[:, 0].min() > 20


def test_a_health_bar_is_as_long_as_the_health(stage):
    def length(health):
        picture = stage.shot(stage.bodies("base", radius=2, health=health))
        return (picture - stage.shot() > 60)[HEIGHT // 2 + 66 :, :, 1].any(axis=0).sum()

    assert length(1.0) == 0
    assert length(0.8) == pytest.approx(2 * length(0.4), abs=2)
    assert length(0.8) > 60


def test_a_flyer_covers_a_walker_whatever_their_order(stage):
    both = stage.bodies("unit", [MIDDLE, MIDDLE], colour=[RED, BLUE], flying=np.array([True, False]))
    assert count(stage.shot(both), PLAYER_COLOURS["blue"]) == 0


def test_a_tiny_unit_still_shows_on_a_whole_map(render):
    stage = Stage(render, grass(512, 512))
    stage.camera.zoom_by(1e-9)
    assert count(stage.shot(stage.bodies("drone", (300, 200), radius=0.3, colour=RED)), PLAYER_COLOURS["red"]) >= 4


EFFECTS = {
    "tracers": lambda effects: effects.tracers((21, 14), (23, 14), 10),
    "flashes": lambda effects: effects.flashes([(22, 14)], 10),
    "slashes": lambda effects: effects.slashes((22, 14), (23, 14), 10),
    "heals": lambda effects: effects.heals([(21, 14)], [(23, 14)], np.array([10.0])),
    "explosions": lambda effects: effects.explosions((22, 14), 1, 10),
    "deaths": lambda effects: effects.deaths((22, 14), (1, 0), 0.6, SHAPES.index("tank"), 10),
}


@pytest.mark.parametrize("name", EFFECTS)
def test_an_effect_plays_in_its_place_and_time_and_pauses_with_the_clock(stage, name):
    bare = stage.shot()
    EFFECTS[name](stage.renderer.effects)
    playing = stage.shot(now=10.08)
    assert_allclose(stage.changes(bare, playing).mean(axis=0), (22, 14), atol=0.9)
    assert (stage.shot(now=10.08) == playing).all()
    assert (stage.shot(now=9.9) == bare).all()
    assert (stage.shot(now=30) == bare).all()
    stage.renderer.effects.clear()
    assert (stage.shot(now=10.08) == bare).all()


def test_a_flood_of_effects_keeps_only_the_newest(render):
    ring = render.effects.Ring(8)
    points = np.arange(60).reshape(-1, 2)
    for batch in points[:5], points[:0], points[5:27], points[27:]:
        ring.add(render.rows.rows(batch), batch[:, 0] / 100, 1)
    assert sorted(ring.playing(0.9)[:, 0]) == list(points[-8:, 0])


def test_overlays_lie_where_they_are_put(stage):
    def drawn(method, *arguments):
        overlay = stage.render.Overlay()
        getattr(overlay, method)(*arguments)
        return stage.changes(stage.shot(), stage.shot(overlay=overlay))

    assert_allclose(np.hypot(*(drawn("circles", MIDDLE, 3) - MIDDLE).T), 3, atol=0.06)
    line = drawn("lines", (17, 14), (22, 14))
    assert_allclose([line.min(axis=0), line.max(axis=0)], [(17, 14), (22, 14)], atol=0.15)
    for style in stage.render.Projectile:
        trail = drawn("projectiles", MIDDLE, (0, 1), style)
        assert trail[:, 1].min() < 14.6
        assert trail[:, 1].max() == pytest.approx(15, abs=0.2)
    for method in "circles", "lines", "projectiles":
        assert not len(drawn(method, np.empty((0, 2)), np.empty(0 if method == "circles" else (0, 2))))


@pytest.mark.parametrize(("allowed", "channel"), [(True, 1), (False, 0)])
def test_a_ghost_covers_its_footprint_in_green_or_red(stage, allowed, channel):
    overlay = stage.render.Overlay()
    overlay.ghost((20.5, 14.5), 1.5, SHAPES.index("lab"), allowed=allowed)
    picture = stage.shot(overlay=overlay)
    changed = stage.changes(stage.shot(), picture)
    assert_allclose([changed.min(axis=0), changed.max(axis=0)], [(19, 13), (22, 16)], atol=0.15)
    assert stage.at(picture, (19.6, 15.5)).argmax() == channel


def test_the_minimap_fits_its_rectangle_without_stretching(stage):
    minimap = stage.render.minimap.Minimap(stage.renderer, (10, 20, 80, 80))
    assert_allclose(minimap.to_screen([(0, 0), (40, 30)]), [(10, 90), (90, 30)])
    assert_allclose(minimap.to_world([(30, 80), (500, -500)]), [(10, 5), (40, 30)])
    assert minimap.contains((10, 20))
    assert not minimap.contains((90, 20))

    bare = stage.shot()
    minimap.ping((39, 1), 0)
    picture = stage.shot(stage.bodies("base", (5, 25), radius=2, colour=RED), 0.2, minimap=minimap)
    assert_allclose(picture[40, 20], PLAYER_COLOURS["red"], atol=2)
    assert picture[60, 37:39].min(axis=1).max() > 170  # the frame's left side, at x = 14 tiles
    assert (picture[70:90, 70:90, 0] > 200).any()  # the ping
    picture[30:90, 10:90] = bare[30:90, 10:90]
    assert (picture == bare).all()


def test_a_hidpi_framebuffer_shows_the_same_picture_larger(render):
    stage = Stage(render, grass(40, 30), viewport=(WIDTH // 2, HEIGHT // 2))
    picture = stage.shot(stage.bodies("unit", (21, 14), colour=RED))
    reds = np.argwhere(np.abs(picture - PLAYER_COLOURS["red"]).max(axis=2) < 45)
    assert_allclose(reds.mean(axis=0), (HEIGHT / 2 + 64, WIDTH / 2 + 64), atol=8)


def test_pyglets_own_drawing_and_ours_do_not_disturb_each_other(stage):
    import pyglet

    bodies = stage.bodies(health=0.5)
    before = stage.shot(bodies)
    pyglet.sprite.Sprite(pyglet.image.SolidColorImagePattern((250, 10, 200, 255)).create_image(9, 9)).draw()
    pixel = (pyglet.gl.GLubyte * 4)()
    pyglet.gl.glReadPixels(4, 4, 1, 1, pyglet.gl.GL_RGBA, pyglet.gl.GL_UNSIGNED_BYTE, pixel)
    assert pixel[:3] == [250, 10, 200]
    assert (stage.shot(bodies) == before).all()


def test_misshapen_arrays_are_refused_by_name(stage):
    with pytest.raises(ValueError, match=r"Bodies.health has the shape \(3,\)"):
        stage.bodies(health=np.ones(3))
    with pytest.raises(ValueError, match=r"Fog is \(30, 40\)"):
        stage.renderer.set_fog(np.ones((40, 30), bool), np.ones((40, 30), bool))
    with pytest.raises(ValueError, match="uint8"):
        stage.renderer.set_terrain(np.zeros((3, 3)))


def test_a_large_selection_has_rings_on_its_rim_only(display):
    from rts.client.render.bodies import Bodies, selection_marks
    from rts.client.render.rows import View

    view = View(0, 0, 40, 40, 0.05)

    def rings(side):
        places = (np.indices((side, side)).reshape(2, -1).T + 0.5) * 1.5
        plain = np.zeros(len(places), int)
        return len(selection_marks(Bodies(places, places, plain + 0.4, plain, plain, selected=1).within(view), view))

    assert (rings(10), rings(20)) == (10 * 10, 20 * 20 - 18 * 18)


def test_dots_that_have_only_moved_are_drawn_as_fresh_ones_are(render):
    kept, fresh = Stage(render, grass(200, 150)), Stage(render, grass(200, 150))
    for each in (kept, fresh):
        each.camera.zoom_by(0)
    bodies = kept.bodies("field", [(40, 40), (90, 70), (150, 100)], radius=4.0)
    moved = bodies.moved(position=np.add(bodies.position, (9, -7)))
    before = kept.shot(bodies)
    assert not np.array_equal(kept.shot(moved), before)
    assert_allclose(kept.shot(moved), fresh.shot(moved), atol=2)
    recoloured = moved.moved(shape=np.full(3, SHAPES.index("tank")))
    assert not np.array_equal(kept.shot(recoloured), fresh.shot(moved))


def test_a_cliff_a_ramp_and_high_ground_each_look_unlike_the_ground_below(stage):
    tiles = np.full(stage.renderer.terrain.size[::-1], ord("."), np.uint8)
    heights = np.zeros_like(tiles)
    heights[:, 20:] = 2
    heights[12:16, 17:20] = 1
    stage.renderer.set_terrain(tiles)
    level = stage.shot()
    stage.renderer.set_terrain(tiles, heights)
    changed = stage.changes(level, stage.shot())
    for place in ((20.5, 18), (18.5, 14), (24, 14)):
        assert np.hypot(*(changed - place).T).min() < 0.5
    assert changed[:, 0].min() > 15
