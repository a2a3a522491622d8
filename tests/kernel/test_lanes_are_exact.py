"""Where rounding in the lanes would go wrong too seldom for played games to show it."""

import numpy as np
import pytest

from pegenv import Board
from pegenv.boards.packing import pack
from pegenv.kernel.rules.movers import is_mover
from pegenv.kernel.rules.shapes import pose, resting_pose
from pegenv.kernel.simd.cast import Touch, capsule_inverse, from_capsule, sample_count, sample_step
from pegenv.kernel.simd.contact import unit_normal
from pegenv.kernel.simd.free_path import clamp_speed
from pegenv.kernel.simd.movers import pose_pairs
from pegenv.kernel.simd.workspace import new_workspace
from pegenv.kernel.state.storage import (
    load_game,
)
from tests.nasty import drawn_board


def floats(*numbers):
    return [each.astype(np.float32) for each in np.broadcast_arrays(*numbers)]


def toward_zero(a, b):
    return np.sign(a) * (np.abs(a) // b)


def speeds(vx, vy):
    return np.sqrt(vx * vx + vy * vy).astype(np.int64)


def test_the_sample_count_at_every_speed():
    vx, vy = np.mgrid[:4001, :2829].reshape(2, -1)
    vx, vy = (v[(vx * vx + vy * vy <= 4000**2) & (vy <= vx)] for v in (vx, vy))
    assert np.array_equal(sample_count(*floats(vx, vy)), np.maximum(1, (speeds(vx, vy) + 149) // 150))


@pytest.mark.parametrize("samples", range(1, 28))
def test_every_sample_of_every_speed_lies_where_the_rules_put_it(samples):
    v = np.arange(-4000, 4001)
    step, _ = sample_step(*floats(v, v, samples))
    for sample in range(1, samples + 1):
        assert np.array_equal(np.trunc(step * np.float32(sample)), toward_zero(v * sample, samples))


@pytest.mark.parametrize("fastest", [2896, 24_000])
@pytest.mark.parametrize("limit", [100, 2200, 3999])
def test_the_speed_limit(fastest, limit):
    vx, vy = np.random.default_rng(0).integers(-fastest, fastest, (2, 200_000))
    too_fast, speed = vx * vx + vy * vy > limit * limit, speeds(vx, vy) + 1
    expected = [np.where(too_fast, toward_zero(v * limit, speed), v) for v in (vx, vy)]
    assert np.array_equal(clamp_speed(*floats(vx, vy, limit), True), expected)


def test_the_normal_at_every_distance():
    distance, dx = (numbers + 1 for numbers in np.tril_indices(4096))
    away, offset = floats(distance, dx)
    nx, ny = unit_normal(Touch(0, 0, offset, -offset, away, 0, 0, 0))
    assert np.array_equal(nx * 65536, dx * 65536 // distance) and np.array_equal(ny, -nx)


@pytest.mark.parametrize("longest", [3, 100, 5000, 65536])
def test_the_nearest_point_of_a_capsule(longest):
    """Half of the points lie right on the axis, where the fraction is often a whole number."""
    rng = np.random.default_rng(longest)
    axis = rng.integers(-longest, longest, (2, 300_000), endpoint=True)
    aside = rng.integers(-4096, 4096, axis.shape) * rng.integers(2, size=axis.shape[1])
    point = axis * rng.integers(-2, 19, axis.shape[1]) // 16 + aside
    square = np.maximum((axis * axis).sum(axis=0), 1)
    fraction = toward_zero((point * axis).sum(axis=0) * 65536, square).clip(0, 65536)
    found = from_capsule(*floats(*point, *axis), capsule_inverse(*floats(*axis)))
    assert np.array_equal(found, point - toward_zero(axis * fraction, 65536))


def test_movers_are_posed_near_where_the_rules_put_them():
    space, errors = new_workspace()[0], []
    batch, slot = space.batch, space.slots[0]
    for seed in range(12):
        rows = pack(Board.from_dict(drawn_board(seed)))
        load_game(slot.world, rows.games, 0)
        world, batch.born[0], batch.near_movers = slot.world, 7919 * seed, 0
        for index in (index for index in range(world.rules.bodies) if is_mover(world, index)):
            batch.others.pairs[0] = index << 8
            near = batch.near.x, batch.near.y, batch.near.x2, batch.near.y2
            for field, value in zip(near, resting_pose(world.bodies[index]), strict=True):
                field[0] = value
            pose_pairs(space, 0, 1)
            errors.append(np.subtract([field[0] for field in near], pose(world, index, 7919 * seed + 1)))
    assert len(errors) > 100 and np.abs(errors).max() < 3
