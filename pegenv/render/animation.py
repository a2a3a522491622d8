"""Shots, games and replays as one scene a tick, made from the kernel's recorded events."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice, repeat, zip_longest

import numpy as np
from numpy.typing import NDArray

from pegenv.game import Game
from pegenv.game.replay import Replay
from pegenv.game.shots import as_integers
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.rules.events import Event
from pegenv.render.scene import RESTING_SHOT, Ball, Scene, Shot, Spark, bucket_point, scene_of

SPARK_TICKS = 24
TAIL_TICKS = 22
AIMING_TICKS = 24
LONGEST_WAIT_SHOWN = 300  # A longer one is played faster.
END_TICKS = 120  # How long a game's end stays on the screen.
SPARKS = {
    Event.HIT: "ring",
    Event.CLASH: "ring",
    Event.KICK: "blast",
    Event.CLEAR: "burst",
    Event.RELEASE: "burst",
    Event.COLLECT: "glitter",
    Event.CATCH: "glitter",
    Event.SWALLOW: "glitter",
    Event.PORTAL: "glitter",
    Event.SHATTER: "splinters",
    Event.CRUSH: "smoke",
    Event.SPIKE: "smoke",
    Event.EXPIRE: "smoke",
    Event.BLOW_UP: "blast",
}
REMOVALS = (Event.CLEAR, Event.RELEASE, Event.COLLECT, Event.SHATTER)
PAYMENTS = (Event.SHATTER, Event.SWALLOW)
SOFTEST_RING = 100  # Sub-units a tick: a rolling ball hits every tick, and would leave a string of rings.


def with_sparks(before: Scene, now: Scene) -> Scene:
    """`now`, with the sparks of the scene before it a tick older, and those of its own events."""
    older = (spark._replace(age=spark.age + 1 / SPARK_TICKS) for spark in before.sparks)
    sparks = [spark for spark in older if spark.age < 1]
    for event in () if now.events is None else now.events[now.events["kind"] != Event.POSITION]:
        kind, body, value = event["kind"], event["body"], event["value"]
        soft = kind == Event.HIT and value < SOFTEST_RING
        released = kind == Event.CLEAR and not before.present[body]  # It has had its burst.
        if kind in SPARKS and not soft and not released:
            x, y = now.middles[body] if kind in REMOVALS else (event["x"] / PIXEL, event["y"] / PIXEL)
            sparks.append(Spark(SPARKS[kind], x, y, 0.0, f"+{value}" if kind in PAYMENTS and value else ""))
    return replace(now, sparks=tuple(sparks))


def shot_scenes(game: Game, shot: Shot, *, clock_runs: bool = False) -> Iterator[Scene]:
    """Every tick of `shot`, then the moment in which its sparks fade. The game is unchanged.

    With `clock_runs`, that moment is the start of the next shot's wait.
    """
    after = game.copy()
    after.shoot(*shot)
    fading = _fading(after, shot, clock_runs and not after.terminated)
    scenes = chain(_flight(game.copy(), after, shot), fading)
    return islice(accumulate(scenes, with_sparks, initial=scene_of(game)), 1, None)


def _fading(game: Game, shot: Shot, clock_runs: bool = False) -> Iterator[Scene]:
    return (scene_of(game, shot, waited=(tick + 1) * clock_runs) for tick in range(SPARK_TICKS + 1))


def _flight(before: Game, after: Game, shot: Shot) -> Iterator[Scene]:
    events = before.record(*shot)
    scene = scene_of(before, shot)
    scene = replace(scene, counters=scene.counters._replace(balls_left=scene.counters.balls_left - 1))
    path, fired = before.trace(*shot) / PIXEL, before.clock + sum(shot[3:])
    kind, radius = scene.board.ball, scene.board.ball_spec(scene.board.ball).radius
    for elapsed, clock in enumerate(range(fired + 1, after.clock + 1), start=1):
        now = events[slice(*np.searchsorted(events["tick"], [clock, clock + 1]))]
        balls = np.sort(now[now["kind"] == Event.POSITION], order="ball")
        scene = replace(
            _after_events(scene, now),
            clock=clock,
            poses=before.poses(clock) / PIXEL,
            bucket=bucket_point(before, clock),
            balls=tuple(Ball(ball["x"] / PIXEL, ball["y"] / PIXEL, radius, kind) for ball in balls),
            trail=path[max(0, elapsed - TAIL_TICKS) : elapsed],
            events=now,
        )
        yield scene


def _after_events(scene: Scene, events: NDArray[np.void]) -> Scene:
    kinds = events["kind"]
    if (kinds == Event.POSITION).all():
        return scene
    hp, present, counters = scene.hp.copy(), scene.present.copy(), scene.counters
    hp[events["body"][kinds == Event.DAMAGE]] = events["value"][kinds == Event.DAMAGE]
    present[events["body"][np.isin(kinds, REMOVALS)]] = False
    counters = counters._replace(
        combo=counters.combo + int((kinds == Event.MARK).sum()),
        coins=counters.coins + int(events["value"][np.isin(kinds, PAYMENTS)].sum()),
        pickups_left=counters.pickups_left - int((kinds == Event.COLLECT).sum()),
    )
    return replace(scene, hp=hp, present=present, counters=counters)


def shot_summary(before: Game, shot: Shot, after: Game) -> Scene:
    """A whole shot in one still: the game after it, the ball's path, and outlines of what has gone."""
    scene = scene_of(after, shot)
    gone = scene.middles[before.present & ~scene.present].tolist()
    ghosts = tuple(Spark("ghost", x, y, 0.0) for x, y in gone)
    return replace(scene, trail=before.trace(*shot) / PIXEL, sparks=ghosts)


def _aiming(game: Game, start: Shot, shot: Shot) -> Iterator[Scene]:
    """The last shot's sparks fade, and the cannon glides from `start` to `shot` and shows the aim preview.

    Meanwhile the shot's wait goes by: at the speed of play, unless it is very short or very long.
    """
    glide, wait = np.linspace(0, 1, AIMING_TICKS), sum(shot[3:])
    ways = np.outer(glide * glide * (3 - 2 * glide), np.subtract(shot[:3], start[:3])) + start[:3]
    cannons = [start] * SPARK_TICKS + ways.round().astype(int).tolist()
    pause = max(AIMING_TICKS // 2, min(wait, LONGEST_WAIT_SHOWN) - len(cannons))
    waits = np.linspace(0, wait, len(cannons) + pause + 1)[1:].round().astype(int).tolist()
    for cannon, waited in zip_longest(cannons, waits):
        yield scene_of(game, cannon or shot, preview=cannon is None, waited=waited)


def game_scenes(game: Game, shots: Iterable[Sequence[int]]) -> Iterator[Scene]:
    """The scenes of several shots, aiming included. The game is unchanged, and `shots` is read as needed."""
    return accumulate(_playing(game.copy(), shots), with_sparks, initial=scene_of(game))


def _playing(game: Game, shots: Iterable[Sequence[int]]) -> Iterator[Scene]:
    previous = RESTING_SHOT
    for knobs in shots:
        shot, after = tuple(as_integers(knobs, ()).tolist()), game.copy()
        after.shoot(*shot)
        yield from _aiming(game, previous, shot)
        yield from _flight(game, after, shot)
        game, previous = after, shot
    yield from _fading(game, previous)


def replay_scenes(replay: Replay) -> Iterator[Scene]:
    for scene in game_scenes(Game(replay.board), replay.shots):
        yield scene
    yield from repeat(scene, END_TICKS)
