"""The table of action modes. Another one is a new file with a subclass of `Actions`, and a line here."""

from pegenv.envs.task.actions import base, continuous, grids, integer, previewed

ACTIONS: dict[str, type[base.Actions]] = {
    "continuous": continuous.Continuous,
    "bins": grids.Binned,
    "discrete": grids.Discrete,
    "integer": integer.Integer,
    "preview": previewed.Previewed,
}
DEFAULT_BINS = {name: mode.default_bins for name, mode in ACTIONS.items() if mode.default_bins}
