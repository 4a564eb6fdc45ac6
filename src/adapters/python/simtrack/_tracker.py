"""The tracker: opening, steering and closing a run."""

from __future__ import annotations

import atexit
import os
import sys
from typing import Callable

from . import _library as c
from ._errors import Error, TimeError
from ._nodes import Entity, Level
from ._opening import open_tracker
from ._run import Run
from ._time import Time
from ._values import optional_text, text


class Tracker:
    """One recording. It is closed by `close`, at the end of its `with` block, or else as Python exits.

    `options` are those of any model, such as "--perfetto --stats". $SIMTRACK adds to them, and so do
    simtrack's flags in `argv`, which are taken out of that list.

    `now` gives the simulator's time; without it, call `set_time`. `unit` is what the model's times count,
    such as "1ns", and is also the tick unless --time-unit names another. With no unit, times are ticks.
    """

    def __init__(
        self,
        options: str = "",
        *,
        now: Callable[[], Time] | None = None,
        unit: str | None = None,
        argv: list[str] | None = None,
    ) -> None:
        if now is not None and not callable(now):
            raise TypeError(f"now is {now!r}; expected a function, such as lambda: env.now")
        starts_paused = any("-paused" in word for word in (options, os.getenv("SIMTRACK", ""), *(argv or ())))
        self._run = Run(*open_tracker(options, unit, argv or []), now)
        self._root = Entity(self._run, c.root(self._run.pointer))
        atexit.register(self._close_at_exit)
        try:
            # Time that has passed already would count as idle, and thin out every rate and mean.
            if now is not None and not starts_paused and self._run.ticks(now()):
                c.pause(self._run.pointer)
                self.resume()
        except BaseException:
            self._run.now = None
            self.close()
            raise

    @property
    def root(self) -> Entity:
        """The unnamed parent of the top level."""
        return self._root

    @property
    def tick(self) -> int:
        """The time in ticks; after the close, the last."""
        if self._run.is_open:
            self._run.catch_up()
        return self._run.tick

    def set_time(self, time: Time) -> None:
        """Moves the clock of a tracker that was given no `now`."""
        if self._run.now is not None:
            raise Error("this tracker takes its time from `now`")
        self._run.catch_up()
        self._run.set_time(time)

    def metadata(self, key: str, value: object) -> None:
        """Describes the run: a seed, a configuration, a commit."""
        self._run.catch_up()
        c.metadata(self._run.pointer, text(key), text(str(value)))

    def filter(self, rule: str, *, backend: str | None = None) -> None:
        """Puts REGEX=LEVEL before the filters of one backend, or of all."""
        self._run.catch_up()
        c.checked(c.filter, self._run.pointer, optional_text(backend), text(rule))

    def pause(self) -> None:
        self._run.catch_up()
        c.pause(self._run.pointer)

    def resume(self) -> None:
        self._run.catch_up()
        c.resume(self._run.pointer)

    def flush(self) -> None:
        """Hands all that is recorded so far to the operating system."""
        self._run.catch_up()
        c.checked(c.flush, self._run.pointer)

    def dump(self) -> None:
        """Writes the flight recorder, --perfetto-ring, to the next numbered file."""
        self._run.catch_up()
        c.checked(c.dump, self._run.pointer)

    def close(self) -> None:
        """Ends the run at the simulator's time, and raises any write error. A second close does nothing."""
        self._close(None)

    def __enter__(self) -> Tracker:
        return self

    def __exit__(self, kind: object, exception: BaseException | None, traceback: object) -> None:
        self._close(exception)

    def _close_at_exit(self) -> None:
        # At a prompt, the last exception did not end anything.
        self._close(None if hasattr(sys, "ps1") else getattr(sys, "last_value", None))

    def _close(self, cause: BaseException | None) -> None:
        if not self._run.is_open:
            return
        atexit.unregister(self._close_at_exit)
        try:
            self._run.catch_up()
        except TimeError as error:
            if cause is None:
                cause = error
                raise
        finally:
            # The clock may be what failed, so the message takes the last good time.
            self._run.now = None
            try:
                self._tell_of(cause)
            finally:
                self._run.close()

    def _tell_of(self, cause: BaseException | None) -> None:
        if cause is not None and not isinstance(cause, (SystemExit, GeneratorExit)):
            level = Level.ERROR if isinstance(cause, Exception) else Level.WARN
            self._root.log(level, f"the run ended with {type(cause).__name__}: {cause}"[:1000].rstrip(": "))
