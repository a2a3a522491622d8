"""Seeded boards that no designer would make: cramped, overlapping, and at the limits of what loads."""

import itertools
import math
import random

from tests.reference import MOVERS, SIDES, WORTH

FIXTURES = ("block", "barrel", "gargoyle", "caltrop", "hole", "pickup", *MOVERS)


class Dice(random.Random):
    def pick(self, *options):
        return self.choice(options)

    def mostly(self, usual, *extremes):
        return self.choice(extremes) if self.random() < 0.3 else usual

    def pixels(self, low, high):
        return round(self.uniform(low, high), 2)

    def knob(self, low, high):
        return self.mostly(self.randint(low, high), low, high, (low + high) // 2)

    def shot(self, arc):
        return self.knob(0, 65536), self.knob(-arc, arc), self.knob(0, 65536)

    def shot_on(self, board):
        """With a wait, half the time."""
        return *self.shot(board.aim_limit), self.pick(0, self.knob(0, 30_000))


def core_board(seed, **settings):
    """The table of a board that uses only part 1 of the rules."""
    dice = Dice(f"core {seed}")
    table = _settings(dice) | settings
    pegs = []
    for _ in range(dice.pick(1, 2, 3, 6)):
        pegs += dice.pick(_scatter, _scatter, _touching_row, _wedge, _cup)(dice, table)
    table["pegs"] = [_on_board(peg, table) | _peg_traits(dice) for peg in pegs]
    dice.choice(table["pegs"])["orange"] = True
    return table


def full_board(seed, **settings):
    """The table of a board with fixtures, and often grip, odd balls and a quota."""
    dice = Dice(f"full {seed}")
    table = core_board(seed, **settings)
    kinds = dice.choices(FIXTURES, k=dice.pick(1, 6, 12, 20))
    table["fixtures"] = [_fixture(dice, table, kind) for kind in kinds] + _shelves(dice, table)
    table["grip"] = dice.pick(0, 0, 1, 40, 256)
    table["ball_kinds"] = {kind: _ball(dice) for kind in ("normal", "heavy") if dice.random() < 0.5}
    if dice.random() < 0.5:
        table |= {"objective": "quota", "quota": dice.pick(1, 100, 400, 10**9)}
    return table | settings


def crowded_board(seed):
    """The table of a board with as many bodies as a board can have."""
    dice = Dice(f"crowded {seed}")
    table = core_board(seed, width=dice.pick(900, 4096), height=dice.pick(1200, 4096), volley=1, balls=3)
    table["fixtures"] = [_fixture(dice, table, dice.choice(FIXTURES), longest=60) for _ in range(64)]
    while len(table["pegs"]) < 448:
        table["pegs"].append(_shape(dice, table, longest=40) | _peg_traits(dice))
    return table


def clamped_board(seed):
    """The table of a board whose gravity is near its speed limit, so that the clamp bends every tick hard."""
    dice = Dice(f"clamped {seed}")
    limit = dice.pick(1.5, 3, 22, dice.pixels(1, 40))
    gravity = min(40, dice.pixels(0.2 * limit, 1.2 * limit))
    table = core_board(seed, width=300, height=300, bucket_width=50, volley=1)
    ball = {"radius": 5, "launch_speed": dice.pick(limit, 40), "restitution": dice.knob(128, 256)}
    table["pegs"] += [_spot(dice, table) | {"radius": dice.pick(0.01, 3), "hp": 30_000} for _ in range(60)]
    return table | {"max_speed": limit, "gravity_accel": gravity, "ball_kinds": {table["ball"]: ball}}


def brick_board(seed):
    """The table of a board of curves of touching bricks, in whose bowls and corners balls roll and rest."""
    dice = Dice(f"brick {seed}")
    table = {"height": 800, "arc_rank": 7, "balls": 4, "grip": dice.pick(0, 0, 40, 256)}
    table |= {"width": 900, "launch_side": "north", "volley": dice.pick(1, 1, 1, 3)}
    curves = [_curve(dice, table) for _ in range(6)]
    walls = [brick | {"kind": "block"} for brick in curves.pop()[:12]] if dice.random() < 0.5 else []
    others = [_fixture(dice, table, kind, 60) for kind in dice.choices(FIXTURES, k=dice.pick(0, 0, 12))]
    pegs = [brick | _peg_traits(dice) for curve in curves for brick in curve]
    pegs += [_spot(dice, table) | {"orange": True} for _ in range(20)]
    return table | {"pegs": pegs, "fixtures": walls + others}


def drawn_board(seed, **settings):
    """The table of a board of format 2: another kind's, with bars tilted and bodies set moving."""
    dice = Dice(f"drawn {seed}")
    table = dice.pick(full_board, full_board, brick_board)(seed)
    ranges = ([0, 1], [0.5, 0.5], [1, 1], sorted([dice.random(), dice.random()]))
    table |= {"rail_range": dice.pick(*ranges), "power_range": dice.pick(*ranges)}
    table |= {"aim_steps": dice.pick(1, 7, 10, 256), "stuck": dice.pick("end", "clear", "clear")}
    table["pegs"] += [_shape(dice, table, "bar") | _peg_traits(dice) for _ in range(6)]
    share, paths = dice.pick(0, 0.1, 0.5, 1), [_path(dice, table) for _ in range(dice.pick(1, 3, 30))]
    bodies = [body for body in table["pegs"] + table["fixtures"] if body.get("kind") not in MOVERS]
    for body in bodies:
        if body.get("shape") == "bar":
            body["width"] = max(body["width"], 1)
            body["angle"] = dice.pick(0, 90, -180, 45, 0.01, dice.pixels(-9, 9), dice.pixels(-360, 360))
    for path in paths:
        riders = [body for body in bodies if dice.random() < share / len(paths)]
        motion = _timed(dice, path, riders)
        for body in riders * (motion["period"] <= 30_000):
            body["motion"] = motion
    return table | settings


def lively_board(seed, **settings):
    """The table of a board of format 3: a drawn one, with bumpers, portals and the smooth motions."""
    dice = Dice(f"lively {seed}")
    table = drawn_board(seed)
    table |= {
        "ball_life": dice.pick(120, 121, 960, dice.randint(120, 1500)),
        "physics": dice.pick(1, 2, 2, 2),
    }
    table["score_balls"] = dice.pick([], [1500], [dice.randint(300, 9000) for _ in range(3)])
    spots = [_spot(dice, table) for _ in range(dice.pick(0, 2, 5))]
    for spot in spots:  # Most lead into a portal, which may be their own.
        way_out = dice.pick(*spots, _spot(dice, table))
        portal = {
            "kind": "portal",
            "radius": dice.pick(3, 20, 45),
            "to_x": way_out["x"],
            "to_y": way_out["y"],
        }
        table["fixtures"].append(spot | portal)
    share = dice.pick(0, 0.2, 1)
    for body in table["pegs"] + table["fixtures"]:
        if body.get("kind") not in ("caltrop", "hole", "pickup", "portal") and dice.random() < share:
            body["bounce"] = dice.pick(0, 256, 300, 1024, dice.randint(0, 1024))
    bodies = [body for body in table["pegs"] + table["fixtures"] if body.get("kind") not in MOVERS]
    for _ in range(dice.pick(0, 2, 6)):
        riders = [body for body in bodies if dice.random() < 0.15 and body.get("width", 1) >= 1]
        if motion := _smooth_motion(dice, table, riders):
            for body in riders:
                body["motion"] = motion
    if dice.random() < 0.3:
        table["fixtures"].append({"kind": "cog", "x": -30, "y": 99, "orbit": 80, "period": 300})
    return table | settings


def _smooth_motion(dice, table, riders):
    """None if the riders are too far out for it."""
    x, y = dice.pick(0, 40, dice.pixels(-300, 300)), dice.pick(0.01, -30, dice.pixels(-99, 99))
    kind, wheel = dice.pick("slide", "ellipse", "swing"), {"kind": "orbit", **_spot(dice, table)}
    if kind == "slide":
        path, lap = {"dx": x, "dy": y, "ease": True}, math.pi * math.hypot(x, y)
    elif kind == "ellipse":
        path, lap = {"rx": x, "ry": y, "clockwise": dice.random() < 0.5}, math.tau * max(abs(x), abs(y))
    else:
        path, lap = wheel | {"swing": dice.pick(-180, 0.01, 30, dice.pixels(1, 180))}, _lap(wheel, riders)
        if lap > math.tau * 1999:
            return None
        lap *= math.radians(abs(path["swing"]))
    motion = path | {"kind": kind} | _cycle(dice, lap)
    return motion if motion["period"] <= 30_000 else None


def _path(dice, table):
    if dice.random() < 0.4:
        return {"kind": "orbit", **_spot(dice, table), "clockwise": dice.random() < 0.5}
    travel = {
        "dx": dice.pick(0, 40, dice.pixels(-900, 900)),
        "dy": dice.pick(0.01, -30, dice.pixels(-99, 99)),
    }
    return {"kind": dice.pick("slide", "conveyor"), **travel}


def _timed(dice, path, riders):
    return path | _cycle(dice, _lap(path, riders))


def _cycle(dice, lap):
    """Often as fast as its riders may go."""
    return {"period": (int(lap / 2) + 2) * dice.pick(1, 1, 3), "phase": dice.knob(0, 30_000)}


def _lap(path, riders):
    if path["kind"] == "orbit":
        arms = [
            math.hypot(body.get(x, body["x"]) - path["x"], body.get(y, body["y"]) - path["y"])
            + math.hypot(body.get("width", 0), body.get("height", 0)) / 2
            for body in riders
            for x, y in (("x", "y"), ("x2", "y2"))
        ]
        return math.tau * max(arms, default=0)
    return math.hypot(path["dx"], path["dy"]) * (2 if path["kind"] == "slide" else 1)


def _curve(dice, table):
    centre, radius, start = _spot(dice, table), dice.randint(60, 300), dice.uniform(0, math.tau)
    angles = [start + dice.pick(20, 42, 42) / radius * step for step in range(dice.randint(4, 16))]
    points = [
        (centre["x"] + radius * math.cos(a), centre["y"] + radius * math.sin(a)) for a in sorted(angles)
    ]
    if dice.random() < 0.2:
        bricks = [{"shape": "bar", "x": x, "y": y, "width": 44, "height": 20} for x, y in points]
    else:
        bricks = [
            {"shape": "capsule", "x": x, "y": y, "x2": x2, "y2": y2}
            for (x, y), (x2, y2) in itertools.pairwise(points)
        ]
    return [_on_board(brick, table) for brick in bricks]


def _settings(dice):
    width, height = (dice.mostly(dice.randint(250, 700), 100, 200, 1200, 4096) for _ in range(2))
    drain = dice.choice(SIDES)
    return {
        "width": width,
        "height": height,
        "drain": drain,
        "launch_side": dice.mostly(SIDES[SIDES.index(drain) - 2], *SIDES),
        "gravity_accel": dice.mostly(dice.pixels(0.1, 0.4), 0.02, 0.02, 0.05, 2, 40),
        "max_speed": dice.mostly(dice.pick(22, 40), 1, 4, dice.pixels(1, 40)),
        "wall_restitution": dice.pick(205, dice.knob(0, 256)),
        "bucket_width": dice.pick(0, 40.01, 99.99, width if drain in ("north", "south") else height),
        "bucket_speed": dice.pick(0, 3, -4.51, 4096),
        "ball": dice.pick("normal", "heavy"),
        "balls": dice.randint(1, 5),
        "free_balls": dice.randint(0, 2),
        "volley": dice.pick(1, 1, 1, 1, 2, 5),
        "arc_rank": dice.pick(0, 3, 100),
    }


def _spot(dice, table):
    """Anywhere, but seldom in the cannon's way, where most shots would end in their first tick."""
    margin = dict.fromkeys(SIDES, 0) | {table["launch_side"]: dice.mostly(99, 99, 99, 0)}
    x = dice.pixels(margin["west"], table["width"] - margin["east"])
    return {"x": x, "y": dice.pixels(margin["north"], table["height"] - margin["south"])}


def _on_board(body, table):
    limits = {"x": table["width"], "x2": table["width"], "y": table["height"], "y2": table["height"]}
    body = body | {key: round(min(max(body[key], 0), limits[key]), 2) for key in limits if key in body}
    if (body["x"], body["y"]) == (body.get("x2"), body.get("y2")):
        body["x2"] = round(abs(body["x"] - 0.01), 2)
    return body


def _shape(dice, table, shape=None, longest=4096):
    def size():
        giant = dice.random() < 0.005
        return dice.pixels(1, longest) if giant else dice.pick(0.01, 7, 14, 14, dice.pixels(1, 40))

    shape = shape or dice.pick("circle", "circle", "bar", "capsule")
    body, reach = _spot(dice, table) | {"shape": shape}, dice.mostly(40, 0.02, 40, 150, 150, longest)
    if shape == "bar":
        return body | {"width": dice.pick(size(), dice.pixels(0.01, reach)), "height": size()}
    if shape == "capsule":
        body |= {"x2": body["x"] + dice.pixels(-reach, reach), "y2": body["y"] + dice.pixels(-reach, reach)}
    return _on_board(body | {"radius": size()}, table)


def _scatter(dice, table):
    count = min(table["width"] * table["height"] // 12_000 + 1, 30)
    return [_shape(dice, table) for _ in range(count)]


def _touching_row(dice, table):
    """Equal pegs that touch, or leave a gap within a hair of the ball's width."""
    spot, step = _spot(dice, table), 28 + dice.pick(0, 0, 19.99, 20, 20.01)
    along = dice.pick("x", "y")
    return [spot | {along: spot[along] + step * i} for i in range(-3, 4)]


def _wedge(dice, table):
    """Two capsules that meet in a sharp point on the drain's side."""
    tip, opening = _spot(dice, table), dice.pick(12, 25, 80)
    x, y = {"north": (0, 1), "east": (-1, 0), "south": (0, -1), "west": (1, 0)}[table["drain"]]
    ends = [(tip["x"] + 200 * x + side * y, tip["y"] + 200 * y + side * x) for side in (opening, -opening)]
    return [tip | {"shape": "capsule", "x2": x2, "y2": y2, "radius": 3} for x2, y2 in ends]


def _cup(dice, table):
    """Crossed bars, in whose corners and on whose backs a ball comes to rest."""
    bar = _spot(dice, table) | {"shape": "bar"}
    return [bar | {"width": 160, "height": 9.99}, bar | {"width": 9.99, "height": 160}]


def _peg_traits(dice):
    traits = {
        "kind": dice.mostly("normal", *WORTH),
        "orange": dice.random() < 0.2,
        "money": dice.randint(0, 3),
    }
    return traits | dice.mostly({}, {"hp": 2}, {"hp": 40}, {"hp": 30_000})


def _fixture(dice, table, kind, longest=4096):
    shape = {"block": None, "drawbridge": "capsule", "portcullis": "bar", "cart": "bar"}.get(kind, "circle")
    fixture = _shape(dice, table, shape, longest) | {"kind": kind}
    if kind in ("barrel", "gargoyle", "pickup"):
        fixture["radius"] = dice.mostly(30, fixture["radius"])
    if kind in ("barrel", "hole"):
        fixture["coins"] = dice.pick(0, 150, 100_000)
    if kind == "gargoyle":
        fixture |= {key: dice.pick(0, -40, 40, dice.pixels(-9, 9)) for key in ("kick_x", "kick_y")}
    return fixture | _motion(dice, fixture) if kind in MOVERS else fixture


def _motion(dice, mover):
    """A path, and a period that often makes the mover nearly as fast as a mover may be."""
    if mover["kind"] == "cog":
        path = {"orbit": dice.pick(0.01, 20, 300), "clockwise": dice.random() < 0.5}
        lap = 2 * math.pi * path["orbit"]
    elif mover["kind"] == "drawbridge":
        path = {"swing": dice.pick(-180, -35, 5, 60, 180)}
        arm = math.hypot(mover["x2"] - mover["x"], mover["y2"] - mover["y"])
        lap = 2 * arm * math.radians(abs(path["swing"]))
    else:
        path = {
            "dx": dice.pick(0, 100, dice.pixels(-300, 300)),
            "dy": dice.pick(1, -60, dice.pixels(-99, 99)),
        }
        lap = 2 * math.hypot(path["dx"], path["dy"])
    period = min(4 * math.ceil((lap / 7.8 + 0.5) * dice.pick(1, 1, 3)), 30_000) + dice.pick(0, 0, -1)
    return path | {"period": period, "phase": dice.knob(0, 30_000)}


def _shelves(dice, table):
    """Perhaps a wide platform across gravity, for balls to perch on."""
    long, thin = ("width", "height") if table["drain"] in ("north", "south") else ("height", "width")
    shelf = _spot(dice, table) | {"shape": "bar", long: table[long] // 2, thin: dice.pick(0.01, 12)}
    cart = shelf | {"kind": "cart"}
    return dice.pick([], [shelf | {"kind": "block"}], [cart | _motion(dice, cart)])


def _ball(dice):
    return {
        "radius": dice.pick(5, 30, dice.pixels(5, 30)),
        "launch_speed": dice.pick(40, dice.pixels(0, 15)),
        "restitution": dice.knob(0, 256),
        "punch": dice.pick(0, 3, 1000),
        "mass": dice.pick(1, 3, 1000),
    }
