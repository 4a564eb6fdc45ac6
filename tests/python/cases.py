"""What the Python side of these tests shares."""

import contextlib
import sys


@contextlib.contextmanager
def raises(kind, text):
    try:
        yield
    except kind as error:
        assert text in str(error), f"expected {text!r} in {error!r}"
    else:
        raise AssertionError(f"expected {kind.__name__}: {text}")


def play():
    """Calls the main module's function that the command line names."""
    getattr(sys.modules["__main__"], sys.argv[1])()
