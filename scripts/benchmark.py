"""Measures pegenv's speed, beside pymunk and (with g++) the same rules in plain C++.

Run it on a quiet machine: python scripts/benchmark.py [--only SECTION] [--plot docs/scaling.png]
"""

import argparse
import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from llvmlite import binding
from rich.console import Console
from rich.table import Table
from speed import checking, measuring, pairs, workloads
from speed.measuring import Rates
from yardstick import peer, yardstick

import pegenv
from pegenv.envs.registry import CLASSIC
from pegenv.kernel.cores import usable_cores

SIEGE, ARCADE = "pegenv/Siege-v0", "pegenv/Arcade-v0"
CPP = "plain C++"
VECTOR = "vector env, 4,096 boards"
BATCH_SIZES = (1, 4, 16, 64, 256, 1024, 4096, 16384, 65536)


def show(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*columns, title=title, title_justify="left")
    for row in rows:
        table.add_row(*row)
    Console().print(table)


def targets(options: argparse.Namespace) -> None:
    """What the project aims at, each beside what it measures."""
    if not shutil.which("g++"):
        print("The targets are held against C++, which needs g++.")
        return
    bricks, cpp_on_bricks = workloads.BRICK_BOARDS, f"{CPP}, bricks"
    loads = {
        "vector env, Classic": (workloads.vector(), CPP, "3"),
        "... copy=False": (workloads.vector(copy=False), CPP, ""),
        "... Siege": (workloads.vector(env_id=SIEGE), CPP, "2"),
        "... bricks": (workloads.vector(board=bricks), cpp_on_bricks, "3"),
        "... pegs observation": (workloads.vector(obs_mode="pegs"), CPP, "1.5"),
        "... image observation": (workloads.vector(obs_mode="image"), CPP, "1.25"),
        "single env": (workloads.single(), CPP, "0.5"),
        "two threads against one": (workloads.vector(threads=2), "vector env, Classic", "1.8"),
    }
    peers = {CPP: workloads.peer(yardstick.rate), cpp_on_bricks: workloads.peer(yardstick.rate, bricks)}
    rates = Rates(peers | {name: work for name, (work, _, _) in loads.items()}, options.rounds)
    rows = [(name, rates.ratio(name, other), wanted) for name, (_, other, wanted) in loads.items()]
    names = "simulate, round pegs", "simulate, bricks"
    rows += zip(names, measuring.simulate_ratios(options.rounds), ("5.5", "4"), strict=True)
    if binding.get_host_cpu_features().get("avx2"):
        ratios = measuring.simulate_ratios_with_avx2(options.rounds)
        rows += zip((f"{name}, with AVX2" for name in names), ratios, ("3", "2.5"), strict=True)
    memory = measuring.bytes_per_board(CLASSIC, 4096, board=pegenv.make_level("classic", 0))
    rows.append(("bytes a game, with 4,096 on one board", f"{memory:,.0f}", "1,024"))
    show(f"Targets: one thread, times {CPP}", ["", "measured", "wanted"], rows)


def throughput(options: argparse.Namespace) -> None:
    peers = {"pymunk": workloads.peer(peer.rate)}
    if shutil.which("g++"):
        peers[CPP] = workloads.peer(yardstick.rate)
    ours = {
        "simulate, whole games": workloads.simulate(),
        "simulate, first shots": workloads.simulate(whole_games=False),
        VECTOR: workloads.vector(),
        "... two threads": workloads.vector(threads=2),
        "... 256 boards": workloads.vector(256),
        "... Siege": workloads.vector(env_id=SIEGE),
        "... pegs observation": workloads.vector(obs_mode="pegs"),
        "... image observation": workloads.vector(obs_mode="image"),
        "SB3 VecEnv, 4,096 boards": workloads.sb3(),
        "single env": workloads.single(),
    }
    if CPP in peers:
        ours[f"{CPP}, two threads"] = workloads.twice_at_once(peers[CPP])
    rates = Rates(peers | ours, options.rounds)
    rows = [
        (
            name,
            f"{np.median(rates.shots[name]):,.0f}",
            f"{np.median(rates.ticks[name]):,.0f}",
            *(rates.ratio(name, other) for other in peers),
        )
        for name in peers | ours
    ]
    show("One thread, unless it says two", ["", "shots/s", "ticks/s", *(f"x {name}" for name in peers)], rows)
    variants = ("... two threads", "... Siege", "SB3 VecEnv, 4,096 boards")
    show(f"Against the {VECTOR}", ["", "ticks/s"], [(name, rates.ratio(name, VECTOR)) for name in variants])


def kinds_of_board(options: argparse.Namespace) -> None:
    """The C++ has no grip and one player, so beside those it plays the same boards without."""
    if not shutil.which("g++"):
        print("The kinds of board are held against C++, which needs g++.")
        return
    rounds, bricks = workloads.BENCH_BOARDS, workloads.BRICK_BOARDS
    volleys = workloads.changed(rounds, volley=3)
    loads = {
        "simulate, round pegs": (workloads.simulate(rounds), rounds),
        "simulate, bricks": (workloads.simulate(bricks), bricks),
        "vector env, bricks": (workloads.vector(board=bricks), bricks),
        "vector env, Arcade (C++: bricks)": (workloads.vector(env_id=ARCADE), bricks),
        "simulate, volley of 3": (workloads.simulate(volleys), volleys),
        "simulate, bricks with grip": (workloads.simulate(workloads.changed(bricks, grip=64)), bricks),
        "three players (C++: a volley of 3)": (workloads.three_players(rounds), volleys),
        "rules alone, round pegs": (workloads.rules_alone(rounds), rounds),
        "rules alone, bricks": (workloads.rules_alone(bricks), bricks),
        "rules alone, volley of 3": (workloads.rules_alone(volleys), volleys),
    }
    rows = []
    for name, (ours, boards) in loads.items():
        rates = Rates({name: ours, CPP: workloads.peer(yardstick.rate, boards)}, options.rounds)
        rows.append((name, f"{np.median(rates.ticks[name]):,.0f}", rates.ratio(name, CPP)))
    show("Kinds of board, one thread", ["", "ticks/s", f"x {CPP}"], rows)


def previews(options: argparse.Namespace) -> None:
    rates = Rates({name: workloads.previews(name) for name in (CLASSIC, SIEGE, ARCADE)}, options.rounds)
    rows = [(name, f"{np.median(shots):,.0f}") for name, shots in rates.shots.items()]
    show("Previews of two contacts, one thread", ["", "previews/s"], rows)


def waits(options: argparse.Namespace) -> None:
    from speed.waits import rows  # It needs the extra `train`, git and pip.

    show("Where users wait", ["", ""], rows(options.rounds))


def many_cores(options: argparse.Namespace) -> None:
    rows = []
    for size in (4096, 65536):
        serial = measuring.serial_share(workloads.vector(size), options.rounds)
        gains = (f"{1 / (serial + (1 - serial) / cores):.1f}" for cores in (2, 16, 64))
        rows.append((f"{size:,}", f"{serial:.1%}", *gains))
    show("Amdahl's law: a prediction", ["boards", "serial share", "2 cores", "16 cores", "64 cores"], rows)


def growth(options: argparse.Namespace) -> None:
    loads = {
        "4,096": workloads.vector(),
        "65,536": workloads.vector(65536),
        "60": workloads.simulate([workloads.peg_field(60, 10)], whole_games=False),
        "250 wide": workloads.simulate([workloads.peg_field(250, 42)], whole_games=False),
        "250 deep": workloads.simulate([workloads.peg_field(250, 21)], whole_games=False),
    }
    rates = Rates(loads, options.rounds)
    with measuring.one_core_busy():
        busy = Rates({"one": loads["4,096"], "two": workloads.vector(threads=2)}, options.rounds)
    rows = [
        ("time a shot, 65,536 boards against 4,096", rates.ratio("4,096", "65,536", of="shots")),
        ("time a tick, 250 pegs against 60, on a wider board", rates.ratio("60", "250 wide")),
        ("time a tick, 250 pegs against 60, on a wider and deeper one", rates.ratio("60", "250 deep")),
        ("ticks/s with a core busy, two threads against one", busy.ratio("two", "one")),
    ]
    show("Growth", ["", "ratio"], rows)


def footprint(options: argparse.Namespace) -> None:
    rows = [
        (f"memory a board, {name}", f"{measuring.bytes_per_board(name):,.0f} bytes")
        for name in (CLASSIC, SIEGE)
    ]
    for name, boards in (("single", 1), ("vector", 256)):
        cold, warm = measuring.start_up_seconds(boards)
        rows.append((f"first step, {name} env", f"{cold:.1f} s with a cold cache, then {warm:.2f} s"))
    show("Footprint", ["", ""], rows)


def ball_pairs(options: argparse.Namespace) -> None:
    rows = [(str(balls), f"{pairs.grid_speedup(balls):.2f}") for balls in (16, 32, 64, 80, 96, 128, 256, 512)]
    show("Ball pairs", ["balls", "speed of the grid against all pairs"], rows)


def plot_scaling(path: Path, rounds: int) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    loads = {
        f"{size} {threads}": workloads.vector(size, threads) for size in BATCH_SIZES for threads in (1, 2)
    }
    rates = Rates(loads, rounds)
    for threads, label in ((2, "two threads"), (1, "one thread")):
        shots = [np.median(rates.shots[f"{size} {threads}"]) / 1000 for size in BATCH_SIZES]
        axes.plot(BATCH_SIZES, shots, marker="o", label=label)
    axes.set(xscale="log", xlabel="boards", ylabel="thousand shots a second", ylim=(0, None), title=CLASSIC)
    axes.set_xticks(BATCH_SIZES, [f"{size:,}" for size in BATCH_SIZES])
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)


SECTIONS: dict[str, Callable[[argparse.Namespace], None]] = {
    "targets": targets,
    "throughput": throughput,
    "boards": kinds_of_board,
    "previews": previews,
    "waits": waits,
    "check": lambda _: show("Checking a board", ["", "seconds"], checking.seconds_to_check()),
    "growth": growth,
    "cores": many_cores,
    "footprint": footprint,
    "pairs": ball_pairs,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SECTIONS, action="append")
    parser.add_argument("--rounds", type=int, default=11, help="turns that each workload takes")
    parser.add_argument("--plot", type=Path, help="also draw speed against batch size")
    options = parser.parse_args()
    widest = next(
        (name for name in ("avx512f", "avx2") if binding.get_host_cpu_features().get(name)), "plain"
    )
    print(f"{measuring.processor()} ({binding.get_host_cpu_name()}, {widest}), {usable_cores()} cores")
    if other := os.environ.get("NUMBA_CPU_NAME"):
        print(f"The kernel is compiled for {other}")
    for name in options.only or SECTIONS:
        SECTIONS[name](options)
    if options.plot:
        plot_scaling(options.plot, options.rounds)


if __name__ == "__main__":
    main()
