"""Trained agents, their files, and the recipes that those hold."""
