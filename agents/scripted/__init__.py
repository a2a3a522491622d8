"""Agents that were written by hand."""
