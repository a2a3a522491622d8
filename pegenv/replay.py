"""Stored ratings and replays name these here."""

from pegenv.game.replay import Replay, Shot

TimedShot = Shot

__all__ = ["Replay", "Shot", "TimedShot"]
