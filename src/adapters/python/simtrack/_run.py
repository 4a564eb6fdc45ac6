"""What a tracker shares with its handles: the clock, and the pointers that its close makes void."""

from __future__ import annotations

from ctypes import c_void_p
from typing import Callable

from . import _library as c
from ._errors import Error, TimeError
from ._time import Scale, Time


class Run:
    def __init__(self, tracker: int, scale: Scale, now: Callable[[], Time] | None) -> None:
        self.pointer = c_void_p(tracker)
        self.is_open = True
        self.has_destroyed = False
        self.ticks = scale.ticks
        self.tick = 0
        self.now = now
        self._time: Time = 0
        self._nodes: dict[int, c_void_p] = {}

    def adopt(self, address: int) -> c_void_p:
        """The one pointer to this node, which is NULL after the close. To the library NULL is off, so a
        close on another thread, or in a signal handler, cannot free a node under a call."""
        pointer = self._nodes.setdefault(address, c_void_p(address))
        if not self.is_open:
            pointer.value = None
        return pointer

    def catch_up(self) -> None:
        """Comes before each call that records."""
        if not self.is_open:
            raise Error("the tracker is closed")
        if self.now is not None:
            time = self.now()
            if time != self._time:
                self.set_time(time)

    def set_time(self, time: Time) -> None:
        tick = self.ticks(time)
        if tick < self.tick:
            raise TimeError(f"time goes back from {self._time} to {time}")
        c.set_time(self.pointer, tick)
        self.tick, self._time = tick, time

    def close(self) -> None:
        self.is_open = False
        for pointer in list(self._nodes.values()):
            pointer.value = None
        tracker, self.pointer.value = self.pointer.value, None
        c.checked(c.close, tracker)
