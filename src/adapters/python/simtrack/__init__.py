"""Records what a hardware model does, in simulation time. Start with `Tracker`."""

from ._errors import Error, TimeError
from ._library import version as _version
from ._nodes import Activity, Entity, Group, Lane, Level, Monitor, Object, Stay, Wait
from ._time import Time
from ._tracker import Tracker
from ._values import Argument, Hex

__version__: str = _version().decode()

__all__ = [
    "Activity",
    "Argument",
    "Entity",
    "Error",
    "Group",
    "Hex",
    "Lane",
    "Level",
    "Monitor",
    "Object",
    "Stay",
    "Time",
    "TimeError",
    "Tracker",
    "Wait",
]
