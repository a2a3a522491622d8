"""What each command's help ends with: the words after `pegenv`, and what they do."""

EXAMPLES: dict[str, tuple[tuple[str, str], ...]] = {
    "": (
        ("watch aimer arcade:7 --ascii", "See an agent play, in the terminal."),
        ("list", "Name the built-in agents, recipes and example boards."),
        ("rate --help", "Explain one command."),
    ),
    "train": (
        ("train --out runs/first", "Train by the default recipe."),
        ("train siege --out runs/siege --steps 200000", "A short run of another recipe."),
    ),
    "eval": (
        ("eval aimer --games 200", "A built-in agent, on Classic."),
        ("eval runs/first --env pegenv/Siege-v0", "An agent that you trained, on Siege."),
    ),
    "benchmark": (("benchmark random aimer --games 100", "Two agents side by side, on every task."),),
    "rate": (
        ("rate mine.toml", "How hard your board is."),
        ("rate mine.toml --report mine.html", "The same, with the board shaded and charts."),
        ("rate campaign:1-8 --json", "Eight levels, for a program to read."),
    ),
    "people": (("people games", "Where those who played with `play --replays games` stand."),),
    "compare": (("compare before.toml after.toml", "Whether an edit made the board harder."),),
    "tune": (
        ("tune mine.toml --difficulty 45", "Edit your board until it is that hard."),
        ("tune mine.toml --win-rate 50% --out tuned.toml", "A copy that is won half the time."),
    ),
    "generate": (("generate --difficulty 30:60 --out levels", "Ten boards, from easy to hard."),),
    "map": (("map classic:7 --out shots.png", "Chart the opening shots of one level."),),
    "check": (
        ("check mine.toml", "Say what is wrong with your board."),
        ("check boards --json", "Every case, for each board in a folder."),
    ),
    "show": (
        ("show arcade:7", "Draw a level in the terminal."),
        (
            "show mine.toml --numbers --findings --out mine.png",
            "Number the pegs, and ring what `check` finds.",
        ),
        ("show campaign --out campaign.png", "A contact sheet of 48 levels."),
    ),
    "export": (
        ("export siege:7 mine.toml", "Start a board of your own from a level."),
        ("export arcade:7 mine.tmx", "The same, to edit in Tiled."),
    ),
    "play": (
        ("play", "The campaign."),
        ("play arcade:0-9", "Ten levels in turn."),
        ("play mine.toml --sandbox", "Drop loose balls on your board."),
    ),
    "watch": (
        ("watch expert arcade:7", "In a window."),
        ("watch aimer --ascii", "In the terminal, where Q quits."),
        ("watch expert campaign:3 --out game.gif", "As a film."),
    ),
    "replay": (
        ("replay game.json", "Verify a game, and show it."),
        ("replay game.json --out game.mp4", "Make a film of it."),
    ),
    "list": (("list", "All three lists."), ("list agents --json", "One of them, for a program to read.")),
}
