"""The swarm has sounds of its own."""

from client.scenes import camp


def test_creatures_spit_and_burst_where_soldiers_shoot_and_fall(sit):
    player = sit(camp(("quill", "blue", 22, 12), ("mite", "red", 25, 12)))
    for _ in range(120):
        player.app.screen.update(0.05)
    heard = {sound.name for sound in player.app.screen.sounds()}
    assert heard >= {"spit", "bite", "squelch"} and not heard & {"tracer", "slash", "death"}
