"""The built-in agents, and their training. The public names are in `__init__.pyi`, and need torch."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
