"""A plain board, and short ways to write what tests add to it."""

from pegenv.boards import Board

# Thirty pegs, five of them orange, down to y = 408: just enough, and out of the way of what tests add.
PICTURE = "ooooo#####\n##########\n##########"


def board(*bodies, **keys):
    pegs = [body for body in bodies if "kind" not in body]
    fixtures = [body for body in bodies if "kind" in body]
    return Board.from_dict({"picture": PICTURE, "pegs": pegs, "fixtures": fixtures} | keys)


def circle(x, y, **keys):
    return {"x": x, "y": y, **keys}


def bar(x, y, width, height, **keys):
    return {"shape": "bar", "x": x, "y": y, "width": width, "height": height, **keys}


def capsule(x, y, x2, y2, **keys):
    return {"shape": "capsule", "x": x, "y": y, "x2": x2, "y2": y2, "radius": 5, **keys}
