"""What each kind of body does when a ball meets it. `kinds.py` says which has which, and when it is called.

`impact` is the ball's speed into the surface, or 0 at a body that it does not bounce off.
"""

from ..compiler import compiled, inlined
from ..compiler.scalars import div, wide
from ..state.world import PORTALS, Ball, Shot, World
from .broad_phase import remove_body
from .constants import COOLDOWN, SPEED_PER_DAMAGE
from .events import Event, end_ball, note


@inlined
def no_effect(world: World, shot: Shot, ball: Ball, index: int, impact: int) -> None:
    pass


@inlined
def damage_peg(world: World, shot: Shot, ball: Ball, index: int, impact: int) -> None:
    state = world.states[index]
    if state.hp > 0 and _takes_damage(world, index):
        state.hp -= max(1, ball.strength + div(impact, SPEED_PER_DAMAGE))
        note(shot, Event.DAMAGE, ball, index, wide(state.hp))
        if state.hp <= 0:
            state.marked_by = ball.player
            shot.marked[shot.marks] = index
            shot.marks += 1
            note(shot, Event.MARK, ball, index, 0)


@compiled
def crack_barrel(world: World, shot: Shot, ball: Ball, index: int, impact: int) -> None:
    state = world.states[index]
    if _takes_damage(world, index):
        state.hp -= 1
        note(shot, Event.DAMAGE, ball, index, wide(state.hp))
        if state.hp == 0:
            remove_body(world, index)
            note(shot, Event.SHATTER, ball, index, _pay(world, shot, ball, index))


@compiled
def kick_ball(world: World, shot: Shot, ball: Ball, index: int, impact: int) -> None:
    if _takes_damage(world, index):
        ball.vx += world.fixtures[index].kick_x
        ball.vy += world.fixtures[index].kick_y
        note(shot, Event.KICK, ball, index, 0)


@compiled
def spike_ball(world: World, shot: Shot, ball: Ball, index: int, impact: int) -> None:
    end_ball(shot, ball, Event.SPIKE, index, 0)


@compiled
def swallow_ball(world: World, shot: Shot, ball: Ball, index: int, impact: int) -> None:
    end_ball(shot, ball, Event.SWALLOW, index, _pay(world, shot, ball, index))


@compiled
def collect_pickup(world: World, shot: Shot, ball: Ball, index: int, impact: int) -> None:
    remove_body(world, index)
    world.progress.pickups_left -= 1
    shot.turns[ball.player].pickups += 1
    note(shot, Event.COLLECT, ball, index, 0)


@compiled
def send_ball(world: World, shot: Shot, ball: Ball, index: int, impact: int) -> None:
    note(shot, Event.PORTAL, ball, index, 0)
    ball.x, ball.y = world.fixtures[index].kick_x, world.fixtures[index].kick_y
    ball.passing |= PORTALS


@inlined
def _takes_damage(world: World, index: int) -> bool:
    """Whether a body's cooldown is over. If so, the next one starts."""
    state = world.states[index]
    if world.progress.clock - state.damaged_at <= COOLDOWN:
        return False
    state.damaged_at = world.progress.clock
    return True


@inlined
def _pay(world: World, shot: Shot, ball: Ball, index: int) -> int:
    coins = wide(world.fixtures[index].coins)
    world.progress.players[ball.player].coins += coins
    shot.turns[ball.player].reward += coins
    return coins
