"""The rules of docs/rules.md in plain, slow Python: what the compiled kernel is held to.

It shares nothing with the kernel and is meant to be read beside the rules, step for step.
"""

import math
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

ONE = 65536
SIDES = ("north", "east", "south", "west")  # clockwise
BASE = {"north": 90, "east": 180, "south": 270, "west": 0}
WORTH = {"fragile": 10, "normal": 10, "sturdy": 15, "shop": 25, "gate": 50, "vault": 150}
MOVERS = ("cog", "drawbridge", "portcullis", "cart")
UNPREDICTABLE = ("barrel", "gargoyle", *MOVERS)


def div(a, b):
    """Division by a positive number, truncating toward zero."""
    return a // b if a >= 0 else -(-a // b)


class Vec(NamedTuple):
    x: int
    y: int

    def __add__(self, other):
        return Vec(self.x + other.x, self.y + other.y)

    def __sub__(self, other):
        return Vec(self.x - other.x, self.y - other.y)

    def scaled(self, times, over):
        return Vec(div(self.x * times, over), div(self.y * times, over))


ZERO = Vec(0, 0)


def dot(a, b):
    return a.x * b.x + a.y * b.y


def length(a):
    return math.isqrt(dot(a, a))


def mul(number, vector):
    return vector.scaled(number, ONE)


def clamp(value, low, high):
    return max(low, min(value, high))


def sub_units(pixels):
    return round(pixels * 100)


def point(x, y):
    return Vec(sub_units(x), sub_units(y))


def heading(degrees):
    return Vec(round(ONE * math.cos(math.radians(degrees))), round(ONE * math.sin(math.radians(degrees))))


def turn(angle, steps=256):
    """The heading of an angle that has so many steps to a degree."""
    degrees, fraction = divmod(abs(angle), steps)
    x, y = heading(degrees) + (heading(degrees + 1) - heading(degrees)).scaled(fraction, steps)
    return Vec(x, y if angle >= 0 else -y)


def rotate(r, by):
    return Vec(div(r.x * by.x - r.y * by.y, ONE), div(r.x * by.y + r.y * by.x, ONE))


def within(shares, knob):
    low, high = (round(ONE * share) for share in shares)
    return low + knob * (high - low) // ONE


class Body:
    """A peg or a fixture. `a` and `b` are a circle's centre twice, a bar's corners or a capsule's ends."""

    def __init__(self, index, spec, is_peg):
        self.index, self.spec, self.shape = index, spec, spec.shape
        self.kind = "peg" if is_peg else spec.kind
        a = b = point(spec.x, spec.y)
        self.motion = spec.motion.kind if spec.motion else None
        self.moves = self.kind in MOVERS or self.motion is not None
        if self.shape == "bar":
            extent = point(spec.width, spec.height).scaled(1, 2)
            if spec.angle % 90 or self.motion in ("orbit", "swing"):
                self.shape, self.half_thickness = "tilted", min(extent)
                angle = round(100 * spec.angle) + 9000 * (extent.y > extent.x)
                quarters = (angle + 4500) // 9000
                extent = mul(max(extent), rotate(turn(angle - 9000 * quarters, 100), heading(90 * quarters)))
            elif spec.angle % 180:
                extent = Vec(extent.y, extent.x)
            a, b = a - extent, b + extent
        if self.shape == "capsule":
            b = point(spec.x2, spec.y2)
        self.home = a, b
        self.radius = 0 if spec.shape == "bar" else sub_units(spec.radius)
        self.orange = is_peg and spec.orange
        self.value = WORTH[spec.kind] + 40 * spec.orange + 25 * spec.money if is_peg else 0
        self.hp = spec.hp if is_peg else 2 if self.kind == "barrel" else None
        self.present, self.marked_by, self.damaged_at = True, None, -math.inf
        self.place(0)

    def pose(self, clock):
        (a, b), spec = self.home, self.spec
        if self.motion:
            return self.moved((clock + spec.motion.phase) % spec.motion.period)
        if self.kind not in MOVERS:
            return a, b
        t = (clock + spec.phase) % spec.period
        wave = 2 * min(t, spec.period - t) * ONE // spec.period
        if self.kind == "drawbridge":
            return a, a + rotate(b - a, turn(div(256 * spec.swing * wave, ONE)))
        if self.kind == "cog":
            angle = 92160 * t // spec.period
            shift = mul(sub_units(spec.orbit), turn(angle if spec.clockwise else -angle))
        else:
            shift = mul(wave, point(spec.dx, spec.dy))
        return a + shift, b + shift

    def moved(self, t):
        (a, b), motion = self.home, self.spec.motion
        by = turn(92160 * t // motion.period * (-1 if motion.clockwise is False else 1))
        if self.motion == "swing":
            by = turn(div(256 * round(100 * motion.swing) * by.y, 100 * ONE))
        if self.motion in ("orbit", "swing"):
            centre = point(motion.x, motion.y)
            return centre + rotate(a - centre, by), centre + rotate(b - centre, by)
        if self.motion == "ellipse":
            shift = Vec(div(sub_units(motion.rx) * (by.x - ONE), ONE), div(sub_units(motion.ry) * by.y, ONE))
        elif motion.ease:
            shift = mul((ONE - by.x) // 2, point(motion.dx, motion.dy))
        elif self.motion == "slide":
            shift = mul(2 * min(t, motion.period - t) * ONE // motion.period, point(motion.dx, motion.dy))
        else:
            shift = point(motion.dx, motion.dy).scaled(t, motion.period)
        return a + shift, b + shift

    def reappears(self, clock):
        return self.motion == "conveyor" and (clock + self.spec.motion.phase) % self.spec.motion.period == 0

    def place(self, clock):
        a, b = self.a, self.b = self.pose(clock)
        margin = self.half_thickness + 100 if self.shape == "tilted" else self.radius
        self.left, self.right = min(a.x, b.x) - margin, max(a.x, b.x) + margin
        self.top, self.bottom = min(a.y, b.y) - margin, max(a.y, b.y) + margin

    def parameter(self, p):
        span = self.b - self.a
        if self.shape != "capsule" or span == ZERO:
            return 0
        return clamp(div(dot(p - self.a, span) * ONE, dot(span, span)), 0, ONE)

    def nearest(self, p):
        if self.shape == "bar":
            return Vec(clamp(p.x, self.a.x, self.b.x), clamp(p.y, self.a.y, self.b.y))
        if self.shape == "tilted":
            span, m = self.b - self.a, p + p - self.a - self.b
            size = length(span.scaled(64, 1))
            e = span.scaled(64 * ONE, size)
            s, t = div(dot(m, e), 2 * ONE), div(dot(m, Vec(-e.y, e.x)), 2 * ONE)
            half, thick = size // 128, self.half_thickness
            return p - rotate(Vec(s - clamp(s, -half, half), t - clamp(t, -thick, thick)), e)
        return self.a + mul(self.parameter(p), self.b - self.a)

    def depth(self, p, radius):
        """How far a ball reaches into the body: positive exactly when they touch."""
        return radius + self.radius - length(p - self.nearest(p))

    def is_askew(self, p):
        d, e = p - self.nearest(p), self.b - self.a
        if self.shape == "bar":
            return d.x != 0 and d.y != 0
        return min(abs(dot(d, e)), abs(dot(d, Vec(-e.y, e.x)))) >= 3 * (abs(e.x) + abs(e.y))

    def surface_velocity(self, p, clock):
        a_before, b_before = self.moved(-1) if self.reappears(clock) else self.pose(clock - 1)
        at_a, at_b = self.a - a_before, self.b - b_before
        if self.shape == "tilted":
            span, m = self.b - self.a, self.nearest(p).scaled(2, 1) - self.a - self.b
            place = Vec(dot(m, span), dot(m, Vec(-span.y, span.x))).scaled(ONE, 2 * dot(span, span))
            return (at_a + at_b).scaled(1, 2) + rotate(at_b - at_a, place)
        return at_a + mul(self.parameter(p), at_b - at_a)


@dataclass
class Player:
    side: str
    kind: str
    balls_left: int
    free_balls: int
    score: int = 0
    coins: int = 0
    streak: int = 0
    earned: int = 0
    # Of the shot in play:
    reward: int = 0
    caught: int = 0
    pegs_cleared: int = 0


@dataclass
class Ball:
    index: int
    player: Player
    radius: int
    restitution: int
    mass: int
    strength: int
    p: Vec
    v: Vec
    anchor: Vec
    due: int
    live: bool = False
    age: int = 0
    still: int = 0
    nudged: bool = False
    spin: int = 0
    pull: Vec | None = None
    perch: Body | None = None
    spot: Vec = ZERO
    lapse: int = 0
    rested: int = 0
    passing: bool = False
    leaving_portal: bool = False
    lowest: int = 0
    checks_failed: int = 0
    path: list = field(default_factory=list)
    contacts: list = field(default_factory=list)  # (tick of its life, body)


class ReferenceGame:
    """A game on a `Board`, with one player for each of `kinds`."""

    def __init__(self, board, kinds=None):
        self.board, self.size = board, point(board.width, board.height)
        self.up = heading(BASE[board.drain])
        self.gravity = mul(-sub_units(board.gravity_accel), self.up)
        self.bodies = [Body(i, spec, i >= len(board.fixtures)) for i, spec in enumerate(board.bodies)]
        self.movers = [body for body in self.bodies if body.moves]
        self.released = []
        first = SIDES.index(board.launch_side)
        others = [side for side in SIDES[first + 1 :] + SIDES[:first] if side != board.drain]
        sides = zip([board.launch_side, *others], kinds or [board.ball], strict=False)
        self.players = [Player(side, kind, board.balls, board.free_balls) for side, kind in sides]
        self.clock, self.clean = 0, False
        self.balls, self.events = [], []

    def note(self, event, ball=None, body=None, value=0):
        self.events.append((self.clock, event, ball.index if ball else -1, body.index if body else -1, value))

    def half(self, side):
        return (self.size.x if side in ("north", "south") else self.size.y) // 2

    def along_drain(self, vector):
        return vector.x if self.board.drain in ("north", "south") else vector.y

    def muzzle(self, side, rail_t):
        rail_t = within(self.board.rail_range, rail_t)
        along = self.half(side) + div((rail_t - 32768) * (self.half(side) - 3000), 32768)
        return {
            "north": Vec(along, 3000),
            "east": Vec(self.size.x - 3000, along),
            "south": Vec(along, self.size.y - 3000),
            "west": Vec(3000, along),
        }[side]

    def bucket_centre(self):
        half, speed = self.half(self.board.drain), sub_units(self.board.bucket_speed)
        span = half - sub_units(self.board.bucket_width) // 2
        if span == 0:
            return half
        u = (self.clock * abs(speed) + span) % (4 * span)
        swing = u - span if u <= 2 * span else 3 * span - u
        return half - swing if speed < 0 else half + swing

    def normal(self, d):
        return d.scaled(ONE, length(d)) if d != ZERO else self.up

    # A shot

    def shoot(self, *shots):
        """Plays one shot for each player, and returns one result for each."""
        self.balls, self.events = [], []
        for player in self.players:
            player.reward = player.caught = player.pegs_cleared = 0
        firing = [(p, shot) for p, shot in zip(self.players, shots, strict=True) if p.balls_left > 0]
        start = self.clock = self.clock + max(sum(shot[3:]) for _, shot in firing)
        for player, shot in firing:
            self.fire(player, *shot[:3])
        waiting = [player for player, _ in firing]
        while waiting and not self.clean:
            self.tick()
            for player in [player for player in waiting if self.is_done(player)]:
                waiting = [other for other in waiting if other is not player]
                if not self.clean:
                    self.score(player)
        return [self.result(player, self.clock - start) for player in self.players]

    def fire(self, player, rail_t, aim, power):
        player.balls_left -= 1
        power, steps = within(self.board.power_range, power), self.board.aim_steps
        speed = sub_units(self.board.ball_spec(player.kind).launch_speed) * power // ONE
        for k in range(self.board.volley):
            offset = 3 * ((k + 1) // 2) * (1 if k % 2 else -1)
            v = mul(speed, rotate(turn(aim + offset * steps, steps), heading(BASE[player.side])))
            self.add_ball(player, player.kind, self.muzzle(player.side, rail_t), v, power, delay=8 * k)

    def add_ball(self, player, kind, p, v, power=ONE, delay=0):
        spec = self.board.ball_spec(kind)
        strength = (spec.punch * power + 32768) // ONE
        build = sub_units(spec.radius), spec.restitution, spec.mass, strength
        self.balls.append(Ball(len(self.balls), player, *build, p, v, anchor=p, due=self.clock + 1 + delay))
        return self.balls[-1]

    def is_done(self, player):
        return all(ball.due <= self.clock and not ball.live for ball in self.balls if ball.player is player)

    def preview(self, contacts=2):
        """The part of the last shot's first ball's path that the aim preview would have shown."""
        ball = self.balls[0]
        for count, (tick, body) in enumerate(ball.contacts, start=1):
            if count == contacts or body.kind in UNPREDICTABLE:
                return ball.path[:tick]
        return ball.path

    # A tick

    def tick(self):
        self.clock += 1
        for body in self.movers:
            body.place(self.clock)
        for ball in self.balls:
            ball.live = ball.live or ball.due == self.clock
        flying = [ball for ball in self.balls if ball.live]
        for ball in flying:
            for step in (self.accelerate, self.cast, self.edges, self.rest, self.stall):
                if ball.live:
                    step(ball)
        for first, second in combinations([ball for ball in flying if ball.live], 2):
            self.collide(first, second)
        for ball in flying:
            ball.path.append(ball.p)
            self.note("POSITION", ball, value=ball.spin)

    def kill(self, ball, event, body=None, value=0):
        ball.live = False
        self.note(event, ball, body, value)

    def accelerate(self, ball):
        """Steps a and b."""
        ball.age += ball.pull is None
        ball.v += self.gravity + (ball.pull or ZERO)
        life = self.board.ball_life
        if ball.age > 3 * life // 8:
            ball.v -= ball.v.scaled((ball.age - 3 * life // 8) * (960 * 2048 // life) // 2048, 16384)
        limit = sub_units(self.board.max_speed)
        if dot(ball.v, ball.v) > limit**2:
            ball.v = ball.v.scaled(limit, length(ball.v) + 1)

    def within_reach(self, ball):
        """Only a saving of time: the bodies whose bounding boxes the ball could enter in this tick."""
        (x, y), reach = ball.p, ball.radius + length(ball.v) + 20
        return [
            body
            for body in self.bodies
            if body.top - reach < y < body.bottom + reach
            and body.left - reach < x < body.right + reach
            and body.present
        ]

    def cast(self, ball):
        """Step c."""
        start, nearby = ball.p, self.within_reach(ball)
        conveyors = [body for body in nearby if body.motion == "conveyor" and body.kind != "pickup"]
        on_ball = [body for body in conveyors if body.depth(start, ball.radius) > 0]
        ball.passing = any(ball.passing or body.reappears(self.clock) for body in on_ball)
        portals = [body for body in nearby if body.kind == "portal"]
        ball.leaving_portal &= any(body.depth(start, ball.radius) > 0 for body in portals)
        if ball.leaving_portal:
            nearby = [body for body in nearby if body not in portals]
        if ball.passing:
            nearby = [body for body in nearby if body not in conveyors]
        n = max(1, (length(ball.v) + 149) // 150)
        for i in range(1, n + 1):
            ball.p = start + ball.v.scaled(i, n)
            touched = [body for body in nearby if body.present and body.depth(ball.p, ball.radius) > 0]
            for pickup in [body for body in touched if body.kind == "pickup"]:
                pickup.present = False
                self.note("COLLECT", ball, pickup)
            if solid := [body for body in touched if body.kind != "pickup"]:
                deepest = max(solid, key=lambda body: (body.depth(ball.p, ball.radius), -body.index))
                depth = deepest.depth(ball.p, ball.radius)
                self.contact(ball, self.beside_seam(ball, deepest, depth, nearby), depth, i, n)
                return

    def beside_seam(self, ball, deepest, depth, nearby):
        if self.board.physics == 1 or deepest.shape == "circle" or not deepest.is_askew(ball.p):
            return deepest
        d, sides = ball.p - deepest.nearest(ball.p), []
        for body in nearby:
            if body.present and body.shape != "circle" and not body.is_askew(ball.p):
                own = ball.p - body.nearest(ball.p)
                agrees = dot(d, own) * ONE >= 63303 * length(d) * length(own)
                sides += [body] * (agrees and body.depth(ball.p, ball.radius) >= depth - 12)
        return max(sides, key=lambda body: (body.depth(ball.p, ball.radius), -body.index), default=deepest)

    def contact(self, ball, body, depth, i, n):
        """Step d, at sample i of n."""
        ball.contacts.append((len(ball.path) + 1, body))
        if body.kind == "caltrop":
            self.kill(ball, "SPIKE", body)
        elif body.kind == "hole":
            self.kill(ball, "SWALLOW", body, body.spec.coins)
            self.pay(ball.player, body.spec.coins, body.spec.coins)
        elif body.kind == "portal":
            self.note("PORTAL", ball, body)
            ball.p, ball.leaving_portal = point(body.spec.to_x, body.spec.to_y), True
        elif depth > 400 and not self.spare(ball):
            self.kill(ball, "CRUSH", body)
        elif body.present:
            self.bounce(ball, body, depth, i, n)

    def bounce(self, ball, body, depth, i, n):
        normal = self.normal(ball.p - body.nearest(ball.p))
        flat = body.kind != "peg" and body.shape != "circle" and div(dot(normal, self.up), ONE) >= 64540
        u = body.surface_velocity(ball.p, self.clock)
        vn = div(dot(ball.v - u, normal), ONE)
        if vn < 0:
            restitution = ball.restitution if body.spec.bounce is None else body.spec.bounce
            impulse = -div((256 + restitution) * vn, 256)
            ball.v += mul(impulse, normal)
            self.note("HIT", ball, body, -vn)
            self.rub(ball, u, normal, impulse, carried=flat and body.moves)
            if self.clock - body.damaged_at > 5:
                self.damage(ball, body, -vn)
        ball.p += mul(depth + 2, normal)
        if flat:
            tangent = Vec(-normal.y, normal.x)
            ball.p += mul(div(div(dot(u, tangent), ONE) * (n - i), n), tangent)
            self.perch(ball, body, slope=abs(div(dot(tangent, self.up), ONE)))

    def perch(self, ball, body, slope):
        ball.lapse, on_ground = 0, self.board.physics > 1 and not body.moves
        on_ramp = on_ground and body.shape != "bar" and slope >= 256
        if ball.perch is not body and not (on_ground and ball.perch and not ball.perch.moves):
            ball.perch, ball.rested, ball.spot = body, 0, ball.p - body.a
        elif on_ramp and length(ball.p - ball.perch.a - ball.spot) >= 100:
            ball.rested, ball.spot = 0, ball.p - ball.perch.a
            ball.anchor, ball.still = ball.p, 0

    def rub(self, ball, u, normal, impulse, carried):
        tangent = Vec(-normal.y, normal.x)
        slide = div(dot(ball.v - u, tangent), ONE)
        if carried:
            friction = clamp(slide, -(impulse // 2), impulse // 2)
        else:
            most = self.board.grip * impulse // 256
            friction = clamp(div(slide - ball.spin, 3), -most, most)
            ball.spin += 2 * friction
        ball.v -= mul(friction, tangent)

    def damage(self, ball, body, speed):
        if body.kind == "gargoyle":
            body.damaged_at = self.clock
            ball.v += point(body.spec.kick_x, body.spec.kick_y)
            self.note("KICK", ball, body)
        elif body.kind == "barrel":
            body.damaged_at, body.hp = self.clock, body.hp - 1
            self.note("DAMAGE", ball, body, body.hp)
            if body.hp == 0:
                body.present = False
                self.pay(ball.player, body.spec.coins, body.spec.coins)
                self.note("SHATTER", ball, body, body.spec.coins)
        elif body.kind == "peg" and body.hp > 0:
            body.damaged_at, body.hp = self.clock, body.hp - max(1, ball.strength + speed // 700)
            self.note("DAMAGE", ball, body, body.hp)
            if body.hp <= 0:
                body.marked_by = ball.player
                self.note("MARK", ball, body)

    def edges(self, ball):
        """Step e."""
        board, p, v = self.board, list(ball.p), list(ball.v)
        drained = False
        for side, axis, edge, inward in (
            ("north", 1, 0, 1),
            ("east", 0, self.size.x, -1),
            ("south", 1, self.size.y, -1),
            ("west", 0, 0, 1),
        ):
            distance = (p[axis] - edge) * inward
            if side == board.drain:
                drained = distance <= 0
            elif distance < ball.radius:
                p[axis] = edge + inward * ball.radius
                if v[axis] * inward < 0:
                    v[axis] = div(-v[axis] * board.wall_restitution, 256)
        if Vec(*v) != ball.v:
            self.note("WALL", ball)
        ball.p, ball.v = Vec(*p), Vec(*v)
        if drained:
            width = sub_units(board.bucket_width)
            caught = width > 0 and abs(self.along_drain(ball.p) - self.bucket_centre()) <= width // 2
            ball.player.caught += caught
            self.kill(ball, "CATCH" if caught else "DRAIN")

    def rest(self, ball):
        """Step f, for a ball on a flat fixture."""
        if ball.lapse > 20 or ball.pull is not None:
            ball.perch = None
        if ball.perch is None:
            return
        ball.lapse += 1
        spot = ball.p - ball.perch.a
        if length(spot - ball.spot) >= 1500:
            ball.spot, ball.rested = spot, 0
        else:
            ball.rested += 1
        if ball.rested >= 60:
            self.kill(ball, "BLOW_UP", ball.perch)

    def stall(self, ball):
        """The rest of step f."""
        if ball.pull is not None:
            ball.anchor, ball.still = ball.p, 0
            return
        if length(ball.p - ball.anchor) >= 1500:
            ball.anchor, ball.still = ball.p, 0
        else:
            ball.still += 1
        if self.board.stuck == "clear":
            self.free(ball)
        if ball.still == 42 and not ball.nudged:
            ball.nudged = True
            if ball.perch is None:
                push = 150 if self.along_drain(ball.p) <= self.half(self.board.drain) else -150
                ball.v += Vec(push, 0) if self.board.drain in ("north", "south") else Vec(0, push)
                self.note("NUDGE", ball)
        if ball.still >= 120 or ball.age >= self.board.ball_life:
            self.kill(ball, "EXPIRE")

    def free(self, ball):
        stuck = ball.still >= 42
        if ball.age >= 80 and ball.age % 40 == 0:
            height = dot(ball.p, self.up) // ONE
            if ball.age == 80 or height <= ball.lowest - 1500:
                ball.lowest, ball.checks_failed = height, 0
            else:
                ball.checks_failed += 1
            stuck = stuck or ball.checks_failed >= 3
        if stuck:
            self.release(
                ball, [peg for peg in self.around(ball) if dot(ball.p - peg.nearest(ball.p), self.up) > 0]
            )

    def spare(self, ball):
        """Whether marked pegs give way to a ball that would be crushed."""
        pegs = self.around(ball) if self.board.stuck == "clear" and self.board.physics > 1 else []
        self.release(ball, pegs)
        return bool(pegs)

    def around(self, ball):
        marked = [body for body in self.bodies if body.present and body.marked_by]
        return [peg for peg in marked if peg.depth(ball.p, ball.radius) > -500]

    def release(self, ball, pegs):
        for peg in pegs:
            peg.present = False
            self.released.append(peg)
            self.note("RELEASE", ball, peg)
            ball.anchor, ball.still = ball.p, 0

    def collide(self, first, second):
        """Step 3, for one pair."""
        d = second.p - first.p
        depth = first.radius + second.radius - length(d)
        if depth <= 0:
            return
        normal, total = self.normal(d), first.mass + second.mass
        first.p -= mul(depth * second.mass // total + 1, normal)
        second.p += mul(depth * first.mass // total + 1, normal)
        vn = div(dot(second.v - first.v, normal), ONE)
        if vn < 0:
            impulse = div((256 + (first.restitution + second.restitution) // 2) * vn, 256)
            first.v += mul(div(impulse * second.mass, total), normal)
            second.v -= mul(div(impulse * first.mass, total), normal)
            self.note("CLASH", first, value=second.index)

    # Scoring

    def pay(self, player, reward, coins):
        player.reward += reward
        player.score += reward
        player.coins += coins

    def score(self, player):
        pegs = [body for body in self.bodies if body.kind == "peg" and body.present] + self.released
        going = [peg for peg in pegs if peg.marked_by is player]
        oranges = sum(peg.orange for peg in going)
        player.streak = player.streak + 1 if oranges else 0
        if oranges and oranges == sum(peg.orange for peg in pegs):
            self.clean, going = True, pegs
        self.released = [peg for peg in self.released if peg not in going]
        for peg in going:
            peg.present = False
            self.note("CLEAR", body=peg, value=peg.value)
        worth = sum(peg.value for peg in going)
        delta = worth * min(len(going), 10) * (10 + 5 * min(player.streak, 6)) // 10
        self.pay(player, delta + 1500 * self.clean + 100 * player.caught, worth)
        player.pegs_cleared = len(going)
        if player.caught and player.free_balls:
            player.free_balls -= 1
            player.balls_left += 1
        back = min(sum(player.reward >= score for score in self.board.score_balls), 1000 - player.earned)
        player.balls_left, player.earned = player.balls_left + back, player.earned + back

    @property
    def orange_left(self):
        return sum(body.orange and body.present for body in self.bodies)

    @property
    def pickups_left(self):
        return sum(body.kind == "pickup" and body.present for body in self.bodies)

    @property
    def terminated(self):
        return self.clean or all(player.balls_left == 0 for player in self.players)

    def has_won(self, player):
        if not self.terminated:
            return False
        if len(self.players) > 1:
            return player.score == max(other.score for other in self.players)
        met = self.board.objective == "quota" and player.coins >= self.board.quota and not self.pickups_left
        return self.clean or met

    def result(self, player, ticks):
        names = ("reward", "pegs_cleared", "caught", "balls_left", "streak", "coins")
        outcome = {"ticks": ticks, "terminated": self.terminated, "won": self.has_won(player)}
        return {name: getattr(player, name) for name in names} | outcome
