"""A fast, exact Life simulator. `Simulation` is one board, `step` advances arrays, and `sweep` and `search` run many."""

import os

from ._arrays import Columns, step
from ._simulation import Outcome, Simulation
from ._studies import Search, Sweep, search, sweep
from ._teem import VERSION

__all__ = ["Columns", "Outcome", "Search", "Simulation", "Sweep", "search", "step", "sweep"]
__version__ = VERSION

# Mesa's layer for ordering adapters would print an error, and teem orders them itself.
if "XDG_RUNTIME_DIR" not in os.environ:
    os.environ.setdefault("NODEVICE_SELECT", "1")

# Pickles and messages name the classes by their public home.
for _kind in (Outcome, Search, Simulation, Sweep):
    _kind.__module__ = __name__
