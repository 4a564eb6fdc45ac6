"""The module's exceptions."""


class Error(Exception):
    """A bad option, a failed write, a closed tracker, or a handle of another tracker."""

    __module__ = "simtrack"


class TimeError(Error, ValueError):
    """A time that is no whole number of ticks, is out of range, or goes back."""

    __module__ = "simtrack"
