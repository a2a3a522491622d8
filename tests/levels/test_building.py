"""The generator's retries, its arguments, and the hashes that pin every family's levels."""

import hashlib

import gymnasium as gym
import pytest

from pegenv import Game, make_level
from pegenv.boards.packing import unpack
from pegenv.kernel.rules.building import add_body, finish_level, start_game
from pegenv.kernel.rules.kinds import Kind
from pegenv.kernel.rules.random import draw
from pegenv.kernel.simd.workspace import new_workspace
from pegenv.kernel.state.world import Shape
from pegenv.levels.generator import SPLIT_SIZE
from pegenv.levels.siege import layout as siege
from pegenv.levels.siege.pickups import prove_pickups
from pegenv.levels.stretch import UNSTRETCHED
from pegenv.support.errors import UserError
from tests.levels.layout.rules import flaws

SAMPLE = [split * SPLIT_SIZE + number for split in range(3) for number in range(30)]
# If one of these changes, published results no longer hold: the environment needs a new version.
GOLDEN = [
    ("classic", SAMPLE, "1df629613f7d40a0"),
    ("siege", SAMPLE, "2d78b490c4c479f5"),
    ("arcade", SAMPLE, "2061e1cc6fd0bbd3"),
    ("campaign", range(1, 49), "b2ff01782a7909a6"),
]


@pytest.mark.parametrize(("family", "numbers", "expected"), GOLDEN, ids=[family for family, *_ in GOLDEN])
def test_levels_never_change(family, numbers, expected):
    digest = hashlib.blake2b(digest_size=8)
    for number in numbers:
        for preset, stretch in [("normal", 1.0), ("easy", 1.2), ("hard", 1.5)]:
            board = make_level(family, number, preset, stretch)
            digest.update(f"{board.name} {board.biome} {Game(board).hash()}".encode())
    assert digest.hexdigest() == expected


def build_uncompiled(design):
    slot = new_workspace()[0].slots[0]
    siege.build_siege(slot, design, UNSTRETCHED)
    return slot


@pytest.fixture
def attempts(monkeypatch):
    """Whether each layout passed, in the order that they were tried."""
    outcomes, lay_out = [], siege._lay_out

    def counted(*args):
        outcomes.append(lay_out(*args))
        return outcomes[-1]

    monkeypatch.setattr(siege, "_lay_out", counted)
    return outcomes


def test_plain_python_builds_the_same_levels():
    for number in range(12):
        board = make_level("siege", number)
        world = build_uncompiled(siege.siege_design(number)).world
        assert unpack(world, name=board.name, biome=board.biome) == board


def test_a_rejected_layout_is_made_again(attempts):
    """So high a share makes the quota too high on some layouts."""
    for number in range(12):
        design = siege.siege_design(number)._replace(biome=0, share=79)
        board = unpack(build_uncompiled(design).world)
        assert flaws(board.replace(balls=board.balls - 1, quota=board.quota * 118 // 100)) == []
    assert attempts.count(True) == 12
    assert attempts.count(False) > 0


@pytest.mark.parametrize("impossible", [{"share": 200}, {"oranges": 80}])
def test_twelve_retries_end_in_an_error(attempts, impossible):
    with pytest.raises(RuntimeError, match="rejected"):
        build_uncompiled(siege.siege_design(0)._replace(**impossible))
    assert attempts == [False] * 13


def test_the_proof_fails_when_a_peg_stands_in_a_lane():
    design = siege.siege_design(0)
    slot = build_uncompiled(design)
    world, proof = slot.world, (design.pickups, draw(draw(design.seed, 0), siege.PICKUPS), UNSTRETCHED)
    start_game(world)
    assert prove_pickups(slot, *proof)
    x, y = int(world.bodies[0].x), int(world.bodies[0].y) - 6000
    add_body(world, Kind.NORMAL, Shape.CIRCLE, (x, y, x, y), 1400)
    finish_level(world)
    start_game(world)
    assert not prove_pickups(slot, *proof)


def test_fifty_thousand_siege_levels_all_build():
    envs = gym.make_vec("pegenv/Siege-v0", 2500, split="test", num_threads=1).unwrapped
    for seed in range(20):
        envs.reset(seed=seed * envs.num_envs)
        status = envs.status()
        assert set(status.orange_left) == {13, 14, 15, 16}
        assert set(status.pickups_left) == {1, 2, 3}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("seige", 1), "siege"),
        (("campaign", 0), "1 to 48"),
        (("campaign", 49), "1 to 48"),
        (("classic", -1), "0 to 3221225471"),
        (("siege", 3 * SPLIT_SIZE), "0 to 3221225471"),
        (("classic", 1.5), "numbered"),
        (("classic", True), "numbered"),
        (("siege", 1, "harder"), "hard"),
        (("siege", 1, "normal", 0.99), "1.0 to 1.5"),
        (("siege", 1, "normal", 1.51), "1.0 to 1.5"),
        (("siege", 1, "normal", float("nan")), "1.0 to 1.5"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(UserError, match=message):
        make_level(*arguments)
