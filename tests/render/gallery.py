"""A board with one of everything on it."""

from pegenv.boards import Board

PEG_KINDS = ("fragile", "normal", "sturdy", "shop", "gate", "vault")
FIXTURES = [
    {"kind": "block", "shape": "bar", "x": 120, "y": 720, "width": 110, "height": 36},
    {"kind": "block", "x": 260, "y": 720, "radius": 24},
    {"kind": "barrel", "x": 360, "y": 720},
    {"kind": "gargoyle", "x": 460, "y": 720},
    {"kind": "cog", "x": 560, "y": 720},
    {"kind": "caltrop", "x": 660, "y": 720},
    {"kind": "hole", "x": 740, "y": 720},
    {"kind": "pickup", "x": 820, "y": 720},
    {"kind": "portal", "x": 820, "y": 960, "to_x": 700, "to_y": 1000},
    {"kind": "block", "x": 100, "y": 960, "bounce": 300},
    {"kind": "drawbridge", "x": 80, "y": 830, "x2": 180, "y2": 830},
    {"kind": "portcullis", "x": 300, "y": 860, "width": 70, "height": 24},
    {"kind": "cart", "x": 440, "y": 860, "width": 80, "height": 20},
    {"kind": "block", "shape": "rail", "points": [[660, 820], [740, 880], [830, 840]], "radius": 7},
]


def pegs_of(kind, x):
    return [
        {"kind": kind, "x": x, "y": 260},
        {"kind": kind, "x": x + 56, "y": 260, "orange": True},
        {"kind": kind, "x": x, "y": 340, "money": 1},
        {"kind": kind, "x": x + 56, "y": 340, "money": 3, "orange": True},
        {"kind": kind, "shape": "bar", "x": x + 28, "y": 430, "width": 84, "height": 18},
        {
            "kind": kind,
            "shape": "capsule",
            "x": x,
            "y": 510,
            "x2": x + 56,
            "y2": 540,
            "radius": 9,
            "orange": True,
        },
        {"kind": kind, "x": x + 28, "y": 620, "radius": 22},
    ]


def gallery(**settings):
    pegs = [peg for column, kind in enumerate(PEG_KINDS) for peg in pegs_of(kind, 90 + 134 * column)]
    return Board.from_dict({"pegs": pegs, "fixtures": FIXTURES, **settings})
