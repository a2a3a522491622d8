"""Steps a and b: a ball's velocity for the tick."""

from ..compiler import inlined
from ..compiler.scalars import div
from ..state.world import Ball, Rules
from .arithmetic import divide, isqrt
from .constants import DRAG_SCALE, RATE_ONE


@inlined
def accelerate(rules: Rules, ball: Ball) -> None:
    if ball.held:
        ball.vx, ball.vy = ball.vx + ball.pull_x, ball.vy + ball.pull_y
    else:
        ball.age += 1
    ball.vx, ball.vy = ball.vx + rules.gravity_x, ball.vy + rules.gravity_y
    if ball.age > rules.drag_age:
        drag = div((ball.age - rules.drag_age) * rules.drag_rate, RATE_ONE)
        ball.vx, ball.vy = (
            ball.vx - div(ball.vx * drag, DRAG_SCALE),
            ball.vy - div(ball.vy * drag, DRAG_SCALE),
        )


@inlined
def clamp_speed(rules: Rules, ball: Ball) -> None:
    square = ball.vx * ball.vx + ball.vy * ball.vy
    if square > rules.max_speed * rules.max_speed:
        speed = isqrt(square) + 1
        ball.vx, ball.vy = divide(ball.vx * rules.max_speed, speed), divide(ball.vy * rules.max_speed, speed)
