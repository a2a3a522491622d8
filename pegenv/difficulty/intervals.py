"""Stored ratings name this here."""

from pegenv.evaluation.intervals import Estimate

__all__ = ["Estimate"]
