"""Shots, games and replays as one scene a tick, made from the kernel's recorded events."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, repeat, zip_longest

import numpy as np
from numpy.typing import NDArray

from pegenv.game import Game
from pegenv.game.replay import Replay
from pegenv.game.shots import as_integers
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.rules.events import Event
from pegenv.render.scene import RESTING_SHOT, Ball, Scene, Shot, Spark, scene_of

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


class Sparks:
    """Remembers recent events for as long as they show."""

    def __init__(self) -> None:
        self._lit: list[Spark] = []

    def __len__(self) -> int:
        return len(self._lit)

    def advance(self, events: Iterable[np.void], poses: NDArray[np.float64]) -> tuple[Spark, ...]:
        """Age the sparks by a tick and add those of this tick's events."""
        older = (spark._replace(age=spark.age + 1 / SPARK_TICKS) for spark in self._lit)
        self._lit = [spark for spark in older if spark.age < 1]
        self._lit += [_spark(event, poses) for event in events if _shows(event)]
        return tuple(self._lit)


def _shows(event: np.void) -> bool:
    return event["kind"] in SPARKS and not (event["kind"] == Event.HIT and event["value"] < SOFTEST_RING)


def _spark(event: np.void, poses: NDArray[np.float64]) -> Spark:
    x, y = event["x"] / PIXEL, event["y"] / PIXEL
    if event["kind"] in REMOVALS:
        x, y = (poses[event["body"], :2] + poses[event["body"], 2:4]) / 2
    label = f"+{event['value']}" if event["kind"] in PAYMENTS and event["value"] else ""
    return Spark(SPARKS[event["kind"]], float(x), float(y), 0.0, label)


def shot_scenes(game: Game, shot: Shot, *, clock_runs: bool = False) -> Iterator[Scene]:
    """Every tick of `shot`, then the moment in which its sparks fade. The game is unchanged.

    With `clock_runs`, that moment is the start of the next shot's wait.
    """
    before, after, sparks = game.copy(), game.copy(), Sparks()
    after.shoot(*shot)
    waits = count(1) if clock_runs and not after.terminated else repeat(0)
    return chain(_flight(before, after, shot, sparks), _fading(after, shot, sparks, waits))


def _fading(game: Game, shot: Shot, sparks: Sparks, waits: Iterator[int]) -> Iterator[Scene]:
    for waited in waits:
        rest = scene_of(game, shot, waited=waited)
        yield replace(rest, sparks=(fading := sparks.advance((), rest.poses)))
        if not fading:
            return


def _flight(before: Game, after: Game, shot: Shot, sparks: Sparks) -> Iterator[Scene]:
    events = before.record(*shot)
    scene = scene_of(before, shot)
    scene = replace(scene, counters=scene.counters._replace(balls_left=scene.counters.balls_left - 1))
    path = before.trace(*shot) / PIXEL
    angles: dict[int, float] = defaultdict(float)
    for elapsed, clock in enumerate(range(before.clock + _wait_of(shot) + 1, after.clock + 1), start=1):
        now = events[slice(*np.searchsorted(events["tick"], [clock, clock + 1]))]
        poses = before.poses(clock) / PIXEL
        showing = [event for event in now if event["kind"] != Event.CLEAR or scene.present[event["body"]]]
        scene = replace(
            _after_events(scene, now),
            clock=clock,
            poses=poses,
            bucket=before.bucket_centre(clock) / PIXEL,
            balls=_balls(scene, now, angles),
            trail=path[max(0, elapsed - TAIL_TICKS) : elapsed],
            sparks=sparks.advance(showing, poses),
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


def _balls(scene: Scene, events: NDArray[np.void], angles: dict[int, float]) -> tuple[Ball, ...]:
    kind = scene.board.ball
    radius = scene.board.ball_spec(kind).radius
    balls = []
    for event in np.sort(events[events["kind"] == Event.POSITION], order="ball"):
        ball = int(event["ball"])
        angles[ball] += math.degrees(event["value"] / PIXEL / radius)
        balls.append(Ball(event["x"] / PIXEL, event["y"] / PIXEL, radius, kind, angles[ball]))
    return tuple(balls)


def shot_summary(before: Game, shot: Shot, after: Game) -> Scene:
    """A whole shot in one still: the game after it, the ball's path, and outlines of what has gone."""
    scene = scene_of(after, shot)
    ghosts = tuple(
        Spark("ghost", x, y, 0.0) for x, y in scene.middles[before.present & ~scene.present].tolist()
    )
    return replace(scene, trail=before.trace(*shot) / PIXEL, sparks=ghosts)


def _aiming(game: Game, start: Shot, shot: Shot, sparks: Sparks) -> Iterator[Scene]:
    """The last shot's sparks fade, and the cannon glides from `start` to `shot` and shows the aim preview.

    Meanwhile the shot's wait goes by: at the speed of play, unless it is very short or very long.
    """
    glide = np.linspace(0, 1, AIMING_TICKS)
    ways = np.outer(glide * glide * (3 - 2 * glide), np.subtract(shot[:3], start[:3])) + start[:3]
    cannons = [start] * (SPARK_TICKS * bool(sparks)) + ways.round().astype(int).tolist()
    pause = max(AIMING_TICKS // 2, min(_wait_of(shot), LONGEST_WAIT_SHOWN) - len(cannons))
    waits = np.linspace(0, _wait_of(shot), len(cannons) + pause + 1)[1:].round().astype(int).tolist()
    for cannon, waited in zip_longest(cannons, waits):
        scene = scene_of(game, cannon or shot, preview=cannon is None, waited=waited)
        yield replace(scene, sparks=sparks.advance((), scene.poses))


def _wait_of(shot: Shot) -> int:
    return sum(shot[3:])


def game_scenes(game: Game, shots: Iterable[Sequence[int]]) -> Iterator[Scene]:
    """The scenes of several shots, aiming included. The game is unchanged, and `shots` is read as needed."""
    previous, sparks = RESTING_SHOT, Sparks()
    yield scene_of(game := game.copy())
    for knobs in shots:
        shot, after = tuple(as_integers(knobs, ()).tolist()), game.copy()
        after.shoot(*shot)
        yield from _aiming(game, previous, shot, sparks)
        yield from _flight(game, after, shot, sparks)
        game, previous = after, shot
    yield from _fading(game, previous, sparks, repeat(0))


def replay_scenes(replay: Replay) -> Iterator[Scene]:
    for scene in game_scenes(Game(replay.board), replay.shots):
        yield scene
    yield from repeat(scene, END_TICKS)
