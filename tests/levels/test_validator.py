from pathlib import Path

import pytest

from pegenv import Game
from pegenv.boards import Board, load_board
from pegenv.kernel.rules.events import Event
from pegenv.levels import survey
from pegenv.levels.validator import check_board, findings_of, payable_coins
from tests.levels.bodies import PICTURE, bar, board, capsule, circle

EXAMPLES = sorted((Path(__file__).parents[2] / "configs/boards").iterdir())
FIXED_CANNON = {"rail_range": [0.5, 0.5], "power_range": [1, 1], "arc_rank": 7, "aim_steps": 10}
CUP = {"layout": "line", "shape": "capsule", "radius": 5, "points": [[300, 700], [450, 850], [600, 700]]}


def rules_broken(board):
    return [finding.split(":")[0] for finding in check_board(board)]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_the_example_boards_have_no_findings(path):
    assert check_board(load_board(path)) == []


def test_counts_of_pegs():
    assert check_board(board()) == []
    assert rules_broken(board(picture=PICTURE[:-1] + ".")) == ["too few pegs"]
    assert rules_broken(board(picture="#" + PICTURE[1:])) == ["too few orange pegs"]


def test_an_empty_board():
    empty = board(picture=None, objective="quota", quota=1)
    assert rules_broken(empty) == ["quota too high", "too few orange pegs", "too few pegs"]


def test_the_quota_is_at_most_62_percent_of_what_the_board_could_pay():
    payers = [
        circle(200, 700, kind="barrel"),
        circle(400, 700, kind="hole", coins=40),
        circle(600, 700, kind="hole"),
    ]
    assert payable_coins(board(*payers)) == 30 * 10 + 5 * 40 + 100 + 200 * 10
    assert rules_broken(board(*payers, objective="quota", quota=1612)) == []
    assert rules_broken(board(*payers, objective="quota", quota=1613)) == ["quota too high"]


def test_dealt_pegs_count_as_orange():
    assert check_board(board(picture=PICTURE.replace("o", "#"), random_orange=5)) == []


@pytest.mark.parametrize("kind", ["block", "cart"])
def test_a_platform_is_found_with_the_share_of_balls_that_it_destroys(kind):
    slide = {"dx": 300, "period": 480}
    keys = slide if kind == "cart" else {"motion": {"kind": "slide", **slide}}
    flawed = board(bar(300, 180, 400, 12, kind=kind, **keys), balls=1, free_balls=0, **FIXED_CANNON)
    (found,) = findings_of(flawed)
    assert (found.kind, found.bodies) == ("platform", (0,))
    assert found.place[1] == pytest.approx(164, abs=15)
    game, aims = Game(flawed), range(-840, 841, 8)
    shots = [(0, aim, 0, 0 if "first" in found.text else 37 * abs(aim) % 480) for aim in aims]
    lost = sum(Event.BLOW_UP in game.record(*shot)["kind"] for shot in shots)
    assert float(found.text.split("%")[0]) == pytest.approx(100 * lost / len(aims), abs=8)


def test_a_small_cart_is_a_hazard_by_design_and_a_ramp_is_none():
    assert check_board(board(bar(300, 700, 64, 14, kind="cart"))) == []
    assert rules_broken(board(bar(300, 700, 140, 14, kind="cart"))) == ["platform"]
    assert rules_broken(board(bar(450, 700, 700, 14, kind="block")))[0] == "platform"
    assert check_board(board(bar(450, 700, 400, 14, kind="block", angle=25))) == []


def test_a_press_crushes_balls():
    press = bar(450, 560, 300, 20, kind="block", angle=12, motion={"kind": "slide", "dy": 140, "period": 160})
    found = findings_of(board(press, bar(450, 700, 500, 20, kind="block", angle=12)))
    assert found[0].kind == "crush"
    assert found[0].bodies in {(0,), (1,)} and 640 < found[0].place[1] < 740


def test_a_pocket_traps_the_ball_unless_there_is_a_way_out():
    (pocket,) = findings_of(board(CUP | {"kind": "block"}))
    assert pocket.kind == "pocket"
    assert pocket.place == pytest.approx((450, 829), abs=10)
    assert check_board(board(CUP | {"kind": "block"}, circle(450, 810, kind="hole"))) == []
    funnel = [capsule(300, 700, 430, 850, kind="block"), capsule(600, 700, 470, 850, kind="block")]
    assert check_board(board(*funnel)) == []


def test_a_bowl_of_pegs_is_a_pocket_unless_it_lets_the_ball_go():
    (pocket,) = check_board(board(CUP))
    assert pocket.startswith("pocket") and pocket.endswith('set stuck = "clear"')
    assert check_board(board(CUP, stuck="clear")) == []


def test_a_pocket_that_only_later_shots_reach_is_found():
    roof = {"layout": "line", "shape": "bar", "points": [[230, 700], [450, 560], [670, 700]]}
    roofed = board(roof, CUP | {"kind": "block"}, balls=30)
    assert "pocket" in rules_broken(roofed)
    assert "pocket" not in rules_broken(roofed.replace(balls=1, free_balls=0))


def test_balls_that_fall_too_slowly_run_out_of_time():
    assert "timeout" in rules_broken(board(max_speed=1))


def test_a_muzzle_inside_a_body():
    assert rules_broken(board(circle(200, 30, kind="block"))) == ["muzzle"]
    assert rules_broken(board(circle(200, 40, kind="caltrop"))) == ["muzzle"]
    assert rules_broken(board(circle(200, 54))) == []
    assert rules_broken(board(circle(200, 30), rail_range=[0.4, 0.6], arc_rank=7)) == []


@pytest.mark.parametrize(
    "bodies",
    [
        (circle(300, 700), circle(310, 700), circle(5, 900)),
        (circle(300, 700), circle(310, 700, kind="caltrop")),
        (circle(300, 700), circle(331, 700)),
        (bar(300, 700, 60, 10), bar(300, 700, 10, 60)),
        (circle(450, 700), circle(300, 700, motion={"kind": "slide", "dx": 300, "period": 600})),
    ],
)
def test_bodies_may_overlap_and_pass_through_each_other(bodies):
    assert check_board(board(*bodies, stuck="clear")) == []


@pytest.mark.parametrize("sides", [{}, {"launch_side": "south", "drain": "north"}], ids=["down", "up"])
def test_a_fixed_cannon_must_turn_to_its_pegs(sides):
    lattice = {"layout": "lattice", "points": [[100, 250], [800, 550]], "stagger": True}
    keys = {"pegs": [lattice], "random_orange": 10, "height": 800, **FIXED_CANNON, **sides}
    assert check_board(Board.from_dict(keys)) == []
    narrow = Board.from_dict(keys | {"arc_rank": 0})
    (found,) = findings_of(narrow)
    assert found.kind == "cannon" and "35 degrees" in found.text
    assert all(abs(narrow.bodies[index].x - 450) > 120 for index in found.bodies)
    assert check_board(narrow.replace(rail_range=[0, 1])) == []
    assert "cannon" not in rules_broken(narrow.replace(volley=32))


def test_a_peg_beyond_the_cannons_range():
    far = board(circle(3900, 100, orange=True), circle(3800, 100), width=4000, **FIXED_CANNON)
    assert [(found.kind, found.bodies) for found in findings_of(far)] == [("unreachable", (30,))]


def test_alike_findings_are_grouped_with_the_worst_first_and_a_kind_can_be_waived():
    roof = {"kind": "block", "layout": "outline", "points": [[450, 600], [600, 850], [300, 850]], "radius": 5}
    inside = [circle(x, 800, orange=True) for x in range(390, 511, 30)]
    flawed = board(roof, *inside, picture="o")
    sealed, few = check_board(flawed)
    assert sealed.startswith("unreachable: orange peg 1 at (390, 800) is walled off; orange peg 2 ")
    assert sealed.endswith("is walled off; and 2 more; open a way in")
    assert check_board(flawed.replace(waive=["unreachable"])) == [few]
    assert rules_broken(board(roof, circle(450, 770, kind="pickup"))) == ["unreachable"]


def test_a_board_may_still_waive_what_is_no_longer_found():
    former = ("blocked", "peril on a peg", "overlap", "narrow gap")
    assert board(waive=former).waive == former


def test_a_costly_board_gets_fewer_shots_and_no_verdict_on_where_balls_never_go(monkeypatch):
    monkeypatch.setattr(survey, "MAX_WORK", 20_000)
    surveyed = survey.survey(board())
    assert 0 < len(surveyed.endings) < survey.SHOTS // 2 and surveyed.places.cells.all()


def test_a_path_in_place_of_a_board_is_refused():
    with pytest.raises(ValueError, match="needs a Board"):
        check_board(EXAMPLES[0])


def test_a_wheel_may_be_half_behind_a_wall_but_a_target_must_come_out():
    def wheel(x):
        orbit = {"kind": "orbit", "x": x, "y": 700, "period": 600}
        return {"layout": "ring", "x": x, "y": 700, "r": 80, "count": 4, "orange": True, "motion": orbit}

    assert check_board(board(wheel(0), stuck="clear")) == []
    assert [found.bodies for found in findings_of(board(wheel(-200)))] == [(30,), (31,), (32,), (33,)]


def test_a_portal_brings_a_far_peg_within_range_and_its_exit_must_be_clear():
    portal, far = circle(2000, 150, kind="portal", radius=60), circle(3900, 300, orange=True)
    keys = {"width": 4000, **FIXED_CANNON}
    assert check_board(board(portal | {"to_x": 3900, "to_y": 200}, far, **keys)) == []
    assert rules_broken(board(portal | {"to_x": 2000, "to_y": 900}, far, **keys)) == ["unreachable"]
    assert rules_broken(board(portal | {"to_x": 3900, "to_y": 300}, far, **keys)) == ["crush"]


def test_a_bumper_may_do_the_turning_for_a_cannon():
    sides = [circle(x, 300, orange=True) for x in (60, 120, 780, 840, 200, 700)]
    keys = FIXED_CANNON | {"arc_rank": 0, "picture": None, "waive": ["too few pegs"]}
    assert rules_broken(board(*sides, **keys)) == ["cannon"]
    assert rules_broken(board(*sides, circle(450, 250, kind="block", radius=60, bounce=300), **keys)) == []


def test_a_longer_life_mends_a_timeout():
    assert rules_broken(board(ball_life=120)) == ["timeout"]
    assert rules_broken(board(max_speed=1, ball_life=6000)) == []
