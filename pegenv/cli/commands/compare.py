"""`pegenv compare`: did an edit change the win rate?"""

from typing import Annotated

import typer

from pegenv.cli.common import JsonFlag, out, print_json, say
from pegenv.cli.measuring import AgentsOption, Playing, games_bar, load_players, print_table, tell_of_repeats
from pegenv.cli.sources import Preset, PresetOption, resolve_board
from pegenv.difficulty import comparison
from pegenv.difficulty.report.reasons import points, signed


def compare(
    before: Annotated[str, typer.Argument(metavar="A", help="The board before the edit.")],
    after: Annotated[str, typer.Argument(metavar="B", help="The board after it.")],
    playing: Playing,
    agents: AgentsOption = None,
    games: Annotated[
        int, typer.Option(metavar="N", help="For each agent, on each board.")
    ] = comparison.GAMES,
    preset: PresetOption = Preset.NORMAL,
    as_json: JsonFlag = False,
) -> None:
    """Say whether board B is easier or harder than board A, and by how much.

    Examples:
      # Whether an edit made the board harder.
      pegenv compare before.toml after.toml
    """
    first, second = resolve_board(before, preset), resolve_board(after, preset)
    players, _ = load_players(agents, playing.allow_pickle)
    with games_bar("Playing", 2 * games * len(players)) as advance:
        result = comparison.compare(first, second, players, games=games, progress=advance, **playing.keywords)
    tell_of_repeats(name for name, change in result.players.items() if change.all_alike)
    if as_json:
        print_json({"a": before, "b": after, **result.to_dict()})
        return
    rows = [
        (name, f"{change.before.value:.1%}", f"{change.after.value:.1%}", signed(change.difference))
        for name, change in result.players.items()
    ]
    if len(rows) > 1:
        rows.append(("average", "", "", signed(result.difference)))
    print_table(("agent", "A wins", "B wins", "B - A, in points (95%)"), rows)
    out.print()
    if result.difficulties:
        say("Difficulty goes from {} to {}.".format(*map(points, result.difficulties)))
    if result.verdict == "no clear change":
        say(f"No clear change from {before} to {after} in {result.games:,} games each.")
    else:
        say(f"{after} is {result.verdict} than {before}.")
