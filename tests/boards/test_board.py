import pickle

import numpy as np
import pytest
from pydantic import ValidationError

from pegenv.boards import Board, Peg, sub_units
from pegenv.support.errors import BoardError

ORANGE = {"x": 450, "y": 300, "orange": True}
BAR = {"x": 300, "y": 600, "width": 80, "height": 10}
PLACE = {"x": 300, "y": 600}


def board(**keys):
    return Board.from_dict({"pegs": [ORANGE]} | keys)


def peg(**keys):
    return {"pegs": [ORANGE, PLACE | keys]}


def fixture(**keys):
    return {"fixtures": [PLACE | keys]}


def test_defaults_are_those_of_the_rules():
    assert board().to_dict() == {
        **{
            "format": 3,
            "name": "board",
            "width": 900,
            "height": 1200,
            "drain": "south",
            "launch_side": "north",
        },
        **{"gravity_accel": 0.22, "max_speed": 22, "wall_restitution": 205, "bucket_width": 120},
        **{"bucket_speed": 3, "ball": "normal", "balls": 10, "free_balls": 3, "volley": 1, "arc_rank": 0},
        **{"objective": "clear", "pegs": [ORANGE]},
    }
    assert [board(arc_rank=rank).arc for rank in (0, 1, 7, 8)] == [35, 42, 84, 84]


@pytest.mark.parametrize(
    ("kind", "hp", "base"),
    [
        ("fragile", 1, 10),
        ("normal", 1, 10),
        ("sturdy", 3, 15),
        ("shop", 2, 25),
        ("gate", 6, 50),
        ("vault", 12, 150),
    ],
)
def test_a_pegs_kind_gives_its_hp_and_value(kind, hp, base):
    plain, rich = Peg(**PLACE, kind=kind), Peg(**PLACE, kind=kind, hp=1, orange=True, money=3)
    assert (plain.hp, plain.value, plain.radius) == (hp, base, 14)
    assert (rich.hp, rich.value) == (1, base + 40 + 75)
    assert Peg(**rich.to_dict()) == rich


def test_a_fixture_has_the_keys_of_its_kind_only():
    cart, cog = board(fixtures=[{"kind": "cart", **BAR}, {"kind": "cog", **PLACE}]).fixtures
    assert (cart.shape, cart.dx, cart.dy, cart.period, cart.radius, cart.orbit) == (
        "bar",
        100,
        0,
        240,
        None,
        None,
    )
    assert (cog.shape, cog.radius, cog.orbit, cog.clockwise, cog.dx) == ("circle", 18, 20, True, None)


def test_ball_kinds_change_only_the_columns_given():
    changed = board(ball="heavy", ball_kinds={"heavy": {"mass": 4}})
    assert dict(changed.ball_spec()) == {
        "radius": 10,
        "launch_speed": 7.6,
        "restitution": 150,
        "punch": 5,
        "mass": 4,
    }
    assert changed.ball_spec("normal").mass == 1
    with pytest.raises(BoardError, match="did you mean 'heavy'"):
        changed.ball_spec("hevy")
    with pytest.raises(BoardError, match="of the kind a list; choose from: normal, heavy"):
        changed.ball_spec(["heavy"])


def test_lengths_round_to_sub_units():
    rounded = board(**peg(x=1.13, y=599.996)).pegs[1]
    assert (sub_units(rounded.x), rounded.y) == (113, 600)


def test_values_may_be_spelt_as_people_and_numpy_do():
    loose = {
        "drain": " South",
        "balls": 10.0,
        "width": np.int64(900),
        "pegs": [ORANGE | {"x": np.float32(450)}],
    }
    assert board(**loose) == board()
    assert board(**peg(kind="VAULT", shape="Bar", width=5, height=5)).pegs[1].hp == 12


def test_a_board_is_an_immutable_value():
    original = board(**fixture(kind="hole"), ball_kinds={"normal": {"mass": 2}})
    assert len({original, pickle.loads(pickle.dumps(original)), Board.from_dict(original.to_dict())}) == 1
    assert original.bodies == (original.fixtures[0], original.pegs[0])
    with pytest.raises(ValidationError, match="frozen"):
        original.balls = 3


def test_replace_checks_the_result():
    assert board().replace(balls=3) == board(balls=3)
    with pytest.raises(BoardError, match=r"pegs\[0\]: the point \(450, 300\) is off the board"):
        board().replace(width=400)


def test_replace_refuses_a_quota_that_would_not_count_as_a_file_does():
    with pytest.raises(BoardError, match='add objective = "quota"'):
        board().replace(quota=500)
    earning = board().replace(objective="quota", quota=500)
    assert earning.replace(quota=600) == board(objective="quota", quota=600)
    assert earning.replace(objective="clear").replace(balls=3) == board(objective="clear", quota=500, balls=3)


REFUSED = [
    ({"format": 4, "portals": []}, "format: this is format 4.*upgrade"),
    ({"widht": 900}, "widht: unknown key; did you mean 'width'"),
    ({"drain": "sout"}, "drain: cannot be 'sout'; did you mean 'south'"),
    ({"drain": "down"}, "choose from: north, east, south, west"),
    ({"width": 99}, "width: must be at least 100, not 99"),
    ({"height": 4097}, "height: must be at most 4,096"),
    ({"width": 900.5}, "width: must be a whole number"),
    ({"balls": True}, "balls: must be a number, not true"),
    ({"width": np.True_}, "width: must be a number, not true"),
    (peg(x=np.False_), r"pegs\[1\].x: must be a number, not false"),
    ({"balls": 0}, "balls: must be at least 1"),
    ({"balls": 10**5000}, "balls: must be at most 1,000, not a huge number"),
    ({"volley": 65}, "volley: must be at most 64"),
    ({"max_speed": 0.99}, "max_speed: must be at least 1"),
    ({"max_speed": 40.01}, "max_speed: must be at most 40"),
    ({"gravity_accel": 0.01}, "gravity_accel: must be at least 0.02"),
    ({"gravity_accel": float("nan")}, "gravity_accel: must be a finite number"),
    ({"wall_restitution": 257}, "wall_restitution: must be at most 256"),
    ({"bucket_width": 901}, "bucket_width: .* at most 900"),
    ({"bucket_width": 501, "drain": "east", "height": 500}, "bucket_width: .* at most 500"),
    ({"objective": "quota"}, "quota: .* needs a quota"),
    ({"quota": 500}, 'quota: .* add objective = "quota"'),
    ({"ball_kinds": {"heavy": {"mas": 2}}}, "ball_kinds.heavy.mas: unknown key; did you mean 'mass'"),
    ({"pegs": [PLACE]}, "pegs: none is orange"),
    ({"pegs": ORANGE}, "pegs: must be a list"),
    ({"pegs": [[1, 2]]}, r"pegs\[0\]: must be a table"),
    ({"pegs": [{"x": 1}]}, r"pegs\[0\].y: missing"),
    ({"pegs": [ORANGE] * 513}, "pegs: more than the limit of 512"),
    ({"pegs": [ORANGE] * 512, **fixture(kind="hole")}, "pegs: more than the limit of 512"),
    ({"fixtures": [{"kind": "hole", **PLACE}] * 65}, "fixtures: more than the limit of 64"),
    (peg(oragne=True), r"pegs\[1\].oragne: unknown key; did you mean 'orange'"),
    (peg(balls=5), r"pegs\[1\].balls: unknown key; .* move it above the first \[header\]"),
    (peg(x=900.01), r"pegs\[1\]: the point \(900.01, 600\) is off the board"),
    (peg(radius=0.004), r"pegs\[1\].radius: must be at least 0.01"),
    (peg(hp=0), r"pegs\[1\].hp: must be at least 1"),
    (peg(money=4), r"pegs\[1\].money: must be at most 3"),
    (peg(shape="bar", width=10), "a bar needs 'height'"),
    (peg(shape="bar", width=10, height=10, radius=3), "a bar has no 'radius'"),
    (peg(x2=1, y2=1), "a circle has no 'x2', which is a capsule's"),
    (peg(shape="capsule", x2=300.004, y2=600), "two ends are the same point"),
    (peg(shape="capsule", x2=300, y2=-1), r"the point \(300, -1\) is off the board"),
    (fixture(), r"fixtures\[0\].kind: missing"),
    (fixture(kind="barel"), "did you mean 'barrel'"),
    (fixture(kind="barrel", orbit=5), "a barrel has no 'orbit'.*cog"),
    (fixture(kind="hole", shape="bar", width=5, height=5), "a hole is always a circle"),
    (fixture(kind="cart", **BAR, period=99), "raise its period to 100"),
    (fixture(kind="cog", orbit=100), "raise its period to 315"),
    (fixture(kind="drawbridge", x2=500, y2=600, swing=-90), "raise its period to 315"),
]


@pytest.mark.parametrize(("keys", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_what_cannot_be_played_is_refused_with_the_key_and_the_mend(keys, message):
    with pytest.raises(BoardError, match=message):
        board(**keys)


def test_the_limits_themselves_are_allowed():
    cart = {"kind": "cart", **BAR, "period": 100}
    full = board(
        pegs=[ORANGE] * 448, fixtures=[cart] * 64, width=4096, volley=64, max_speed=40, bucket_width=4096
    )
    assert len(full.bodies) == 512


def test_a_slip_in_every_peg_gives_a_short_message():
    with pytest.raises(BoardError) as refusal:
        board(pegs=[ORANGE | {"colour": "red"}] * 100)
    assert str(refusal.value).splitlines()[5:] == ["and 95 more"]


def test_the_known_keys_are_listed_once():
    with pytest.raises(
        BoardError, match=r"^xyzzy: unknown key; choose from: format, .*\nplugh: unknown key$"
    ):
        board(xyzzy=1, plugh=2)
