"""Where float32 rounding would go wrong too seldom for played games to show it."""

import numpy as np
import pytest

from pegenv.kernel.bounce import _sweep
from pegenv.kernel.course import _within_limit


def floats(*numbers):
    return [each.astype(np.float32) for each in np.broadcast_arrays(*numbers)]


def toward_zero(a, b):
    return np.sign(a) * (np.abs(a) // b)


def speeds(vx, vy):
    return np.sqrt(vx * vx + vy * vy).astype(np.int64)


@pytest.mark.parametrize("samples", range(1, 28))
def test_every_sample_of_every_speed_lies_where_the_rules_put_it(samples):
    speed = min(150 * samples, 4000)
    vx = np.arange(-speed, speed + 1)
    vy = np.sqrt(speed * speed - vx * vx).astype(np.int64)
    assert np.all((speeds(vx, vy) + 149) // 150 == samples)
    for sample in range(1, samples + 1):
        x, y = toward_zero(vx * sample, samples), toward_zero(vy * sample, samples)
        touched, way_x, way_y = _sweep(*floats(-x, -y, vx, vy, 1))
        assert touched.all() and np.array_equal(way_x, x) and np.array_equal(way_y, y)


@pytest.mark.parametrize("fastest", [2896, 24_000])
@pytest.mark.parametrize("limit", [100, 2200, 3999])
def test_the_speed_limit(fastest, limit):
    vx, vy = np.random.default_rng(0).integers(-fastest, fastest, (2, 200_000))
    too_fast, speed = vx * vx + vy * vy > limit * limit, speeds(vx, vy) + 1
    expected = [np.where(too_fast, toward_zero(v * limit, speed), v) for v in (vx, vy)]
    assert np.array_equal(_within_limit(*floats(vx, vy, limit), True), expected)
