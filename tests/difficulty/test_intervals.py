import numpy as np
import pytest

import pegenv
from pegenv.difficulty.intervals import (
    average,
    games_for_precision,
    mean_of_sums,
    mean_share,
    paired_difference,
    wilson,
)
from pegenv.difficulty.players import mean_over_players
from pegenv.difficulty.scales import SCALES, skill_share
from tests.difficulty.specimens import CHANCY, QUOTA

TRIALS = 2000
BY_WINS = SCALES[1]
SKILLS = BY_WINS.skills


def coverage(intervals, truth):
    return np.mean([interval.low <= truth <= interval.high for interval in intervals])


def test_wilson_has_the_known_values():
    assert wilson(50, 100) == pytest.approx((0.5, 0.40383, 0.59617), abs=1e-5)
    assert wilson(0, 20) == pytest.approx((0, 0, 0.16113), abs=1e-5)
    assert wilson(20, 20).high == 1


def test_a_mean_from_sums():
    assert mean_of_sums(4, 2 + 4 + 4 + 6, 4 + 16 + 16 + 36) == pytest.approx((4, 2.3997, 5.6003), abs=1e-4)
    assert mean_of_sums(1, 7, 49) == (7, 7, 7)


@pytest.mark.parametrize("rate", [0.1, 0.3, 0.5, 0.9])
def test_stopping_at_a_precision_keeps_the_coverage(rate):
    random, intervals = np.random.default_rng(0), []
    for _ in range(TRIALS):
        wins = games = 0
        while (goal := games_for_precision(wins, games, 0.05)) > games:
            wins, games = wins + random.binomial(goal - games, rate), goal
        intervals.append(wilson(wins, games))
    assert max(interval.margin for interval in intervals) <= 0.05
    assert 0.93 <= coverage(intervals, rate) <= 0.97


@pytest.mark.parametrize(("gain", "loss"), [(0.25, 0.2), (0.1, 0.0), (0.03, 0.03)])
def test_a_paired_difference_covers_the_truth(gain, loss):
    draws = np.random.default_rng(0).multinomial(400, [gain, loss, 1 - gain - loss], TRIALS)
    intervals = [paired_difference(np.repeat([1, -1, 0], counts)) for counts in draws]
    assert 0.93 <= coverage(intervals, gain - loss) <= 0.97


@pytest.mark.parametrize("shared", [0, 0.7, 1])
def test_the_mean_of_players_who_share_luck_covers_the_truth(shared):
    random, names = np.random.default_rng(0), ["a", "b", "c", "novice"]
    rates, changes = [], []
    for _ in range(TRIALS):
        luck = random.random((2, 4, 200))
        luck[:, :3] = np.where(random.random(200) < shared, luck[:, :1], luck[:, :3])
        before, after = (luck[0] < 0.3).astype(int), (luck[1] < 0.4).astype(int)
        rates.append(mean_over_players(dict(zip(names, before, strict=True)), mean_share))
        changes.append(mean_over_players(dict(zip(names, after - before, strict=True)), paired_difference))
    assert 0.93 <= coverage(rates, 0.3) <= 0.97
    assert 0.93 <= coverage(changes, 0.1) <= 0.97


def test_copies_of_an_agent_tell_no_more_than_one():
    one, copies = "random", dict.fromkeys("abc", "random")
    differences = [pegenv.compare(CHANCY, QUOTA, agents, games=100).difference for agents in (one, copies)]
    rates = [pegenv.tune(QUOTA, 0.3, agents, adjust="quota", games=100).before for agents in (one, copies)]
    assert differences[1] == pytest.approx(differences[0])
    assert rates[1] == pytest.approx(rates[0])


def difficulty_of(win_rates):
    return BY_WINS.difficulty_from(average(list(win_rates.values())))


def ladder_rates(wins, games):
    return {name: wilson(won, games) for name, won in zip(SKILLS, wins, strict=True)}


@pytest.mark.parametrize("name", SKILLS)
def test_difficulty_is_the_skill_that_wins_half_the_time(name):
    chances = [BY_WINS.win_chance(skill, SKILLS[name]) for skill in SKILLS.values()]
    assert chances[list(SKILLS).index(name)] == 0.5
    difficulty = difficulty_of(ladder_rates([1000 * chance for chance in chances], 1000))
    assert difficulty.value == pytest.approx(SKILLS[name], abs=0.01)
    assert BY_WINS.skill_of(500, 1000, difficulty.value) == difficulty.value


def test_the_difficultys_interval_holds_even_where_the_model_fits_badly():
    rates = [0.3, 0.35, 0.4, 0.5, 0.95]
    truth = difficulty_of(ladder_rates(rates, 1)).value
    draws = np.random.default_rng(0).binomial(200, rates, (TRIALS // 2, 5)).tolist()
    assert 0.93 <= coverage([difficulty_of(ladder_rates(wins, 200)) for wins in draws], truth) <= 0.97


def test_boards_that_all_or_none_win_stand_at_the_ends():
    assert difficulty_of(ladder_rates([50] * 5, 50)).value == 0
    assert difficulty_of(ladder_rates([0] * 5, 50)).value == 100


def test_skill_share_runs_from_a_coin_toss_to_a_test_of_skill():
    assert skill_share(ladder_rates([5] * 5, 10)) == 0
    assert skill_share(ladder_rates([0, 0, 10, 10, 10], 10)) == pytest.approx(1)
