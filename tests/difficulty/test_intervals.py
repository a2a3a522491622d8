import numpy as np
import pytest
from scipy import stats

import pegenv
from pegenv.difficulty.players import mean_over_players
from pegenv.difficulty.scales import SCALES, skill_share
from pegenv.evaluation.intervals import (
    average,
    games_for_precision,
    mean_margin,
    mean_score,
    mean_share,
    paired_difference,
    student,
    wilson,
)
from tests.difficulty.specimens import CHANCY, QUOTA, Plumb

TRIALS = 2000
BY_WINS = SCALES[1]
SKILLS = BY_WINS.skills


def coverage(intervals, truth):
    return np.mean([interval.low <= truth <= interval.high for interval in intervals])


def score_of(scores):
    return mean_score(len(scores), float(scores.sum()), float(np.square(scores).sum()))


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 1), (0, 20), (1, 20), (50, 100), (999, 1000)])
def test_wilson_is_scipys(wins, games):
    expected = (wins / games, *stats.binomtest(wins, games).proportion_ci(method="wilson"))
    assert wilson(wins, games) == pytest.approx(expected)
    assert mean_share(np.arange(games) < wins) == pytest.approx(expected)


def test_students_quantile_is_scipys():
    freedoms = [*range(1, 40), 999, 10**7]
    assert list(map(student, freedoms)) == pytest.approx(stats.t.ppf(0.975, freedoms), rel=0.002)


def test_the_intervals_of_means_are_scipys():
    values = np.random.default_rng(0).random(12)
    error = stats.sem(values)
    expected = 30_000 * np.array(stats.t.interval(0.95, 11, values.mean(), error))
    assert score_of(30_000 * values)[1:] == pytest.approx(expected, rel=1e-4)
    margin = mean_margin(12, values.sum(), np.square(values).sum(), 12)
    assert margin[1:] == pytest.approx(stats.norm.interval(0.95, values.mean(), error))


@pytest.mark.parametrize("games", [1, 5, 20, 1000])
def test_a_win_rate_near_the_ends_covers_the_truth(games):
    """Exactly, over every count of wins. A count is whole, so some rates fall below 95%."""
    intervals = np.array([wilson(wins, games) for wins in range(games + 1)])
    rates = np.linspace(0, min(5 / games, 0.5), 500)[1:, None]
    held = (intervals[:, 1] <= rates) & (rates <= intervals[:, 2])
    covered = (stats.binom.pmf(np.arange(games + 1), games, rates) * held).sum(axis=1)
    assert covered.mean() > 0.945 and covered.min() > 0.79


@pytest.mark.parametrize("games", [1, 2, 3, 5, 10, 50])
def test_the_mean_score_of_few_games_covers_the_truth(games):
    scores = pegenv.evaluate("random", games=2000).games.score
    draws = np.random.default_rng(0).choice(scores, (TRIALS, games))
    assert coverage(map(score_of, draws), scores.mean()) >= 0.93


def test_games_that_score_alike_do_not_fix_the_mean():
    assert score_of(np.zeros(20)).high > 100
    assert score_of(np.full(20, 5000)).margin > 500
    for result in (pegenv.evaluate("random", games=1), pegenv.rate(CHANCY, Plumb(), games=9, noise=0).total):
        assert result.mean_score.low == 0 and result.mean_score.high > 10 * result.mean_score.value


@pytest.mark.parametrize("gain", [0.005, 0.011, 0.015, 0.985])
def test_a_paired_difference_near_the_ends_covers_the_truth(gain):
    draws = np.random.default_rng(0).random((TRIALS, 200)) < gain
    assert coverage(map(paired_difference, draws.astype(int)), gain) >= 0.93


@pytest.mark.parametrize("balls", [1, 15])
def test_the_difficulty_from_one_game_each_covers_the_truth_at_the_ends(balls):
    board = CHANCY.replace(balls=balls)
    intervals = [pegenv.rate(board, games=1, seed=seed).difficulty for seed in range(1, 16)]
    assert coverage(intervals, pegenv.rate(board, games=200).difficulty.value) >= 0.93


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
