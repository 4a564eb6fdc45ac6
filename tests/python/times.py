"""Holds the module and the text reader to one rule for fractional times.

Each time is built from a known number of ticks, so the right answer needs no second implementation.
"""

import os
import random
import re
import subprocess
import warnings
from decimal import Decimal
from fractions import Fraction

from simtrack import TimeError, Tracker

from cases import play, raises

# The model's unit, the tick, and how many ticks make a unit.
SCALES = [
    ("1ns", "1ns", 1),
    ("1ns", "100ps", 10),
    ("1ns", "1ps", 1000),
    ("1ns", "3GHz", 3),
    ("7ns", "250ps", 28),
    ("1.6GHz", "125ps", 5),
    ("1s", "1ns", 10**9),
    ("1s", "1fs", 10**15),
]


def ask_module(unit, tick, times):
    """The ticks up to the first refusal, and the unit that it advises: None if there is no refusal."""
    ticks = []
    with Tracker(f"--time-unit {tick}", unit=unit) as tracker, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            for time in times:
                tracker.set_time(time)
                ticks.append(tracker.tick)
        except TimeError as error:
            return ticks, advice_in(str(error))
    return ticks, None


def ask_reader(unit, tick, times):
    log = f"# simtrack text 1 time-unit={unit}\n" + "".join(f"{time!r} TRACE a enter\n" for time in times)
    command = [
        f"{os.environ['TOP_BUILDDIR']}/simtrack",
        "convert",
        "-",
        "--text-level=trace",
        "--time-unit",
        tick,
    ]
    done = subprocess.run(command, input=log, capture_output=True, text=True, check=False)
    ticks = [int(line.split()[0]) for line in done.stdout.splitlines() if " enter " in line]
    return ticks, advice_in(done.stderr) if done.returncode else None


def advice_in(message):
    assert "no whole number of ticks" in message, message
    found = re.search(r"give --time-unit (\S+)", message)
    return found[1] if found else "round it"


def ask_both(unit, tick, times):
    answer = ask_module(unit, tick, times)
    assert ask_reader(unit, tick, times) == answer, (unit, tick, times[-1], answer[1])
    return answer


def sums_are_exact():
    generator = random.Random(1)
    for unit, tick, scale in SCALES:
        steps = [generator.randint(1, 40) for _ in range(3)]
        time, true, times, expected = 0.0, 0, [], []
        for count in range(100_000):
            step = generator.choice(steps)
            time += step / scale
            true += step
            if count < 100 or count % 500 == 0:
                times.append(time)
                expected.append(true)
        assert any(time != true / scale for time, true in zip(times, expected)) or scale == 1
        assert ask_both(unit, tick, times) == (expected, None), (unit, tick)


def fractions_are_refused():
    generator = random.Random(2)
    for unit, tick, scale in SCALES:
        for _ in range(6):
            whole = generator.randrange(10 ** generator.randint(0, 12))
            parts = generator.choice([2, 3, 4, 10, 100] + [1000, 10_000] * (whole < 10**5))
            true = whole + Fraction(generator.randrange(1, parts), parts)
            ticks, advice = ask_both(unit, tick, [float(true / scale)])
            assert not ticks and advice, (unit, tick, true)
            if whole < 10**6 and tick != "1fs":
                [finer], _ = ask_both(unit, advice, [float(true / scale)])
                [per_unit], _ = ask_module(unit, advice, [1])
                assert Fraction(finer, per_unit) == true / scale, (unit, tick, true, advice)
        assert ask_both(unit, tick, [(1 + generator.random()) / scale]) == ([], "round it")


def the_edges_hold():
    for time, ticks in [(0.3 - (0.1 + 0.2), [0]), (1e-12, []), (1e6 + 1e-5, [10**6]), (1e6 + 1e-3, [])]:
        assert ask_both("1ns", "1ns", [time])[0] == ticks, time
    for time, ticks in [(1e12 + 2**-8, [10**12]), (1e12 + 0.01, []), (2**63 - 1, [2**63 - 1])]:
        assert ask_both("1ns", "1ns", [time])[0] == ticks, time

    with Tracker() as tracker:
        with raises(TimeError, "give the tracker unit='1ns', and give --time-unit 100ps"):
            tracker.set_time(112.5)
        for exact in (Fraction, Decimal):
            with raises(TimeError, "give --time-unit 1fs"):
                tracker.set_time(exact("1000000000000.000001"))
        with warnings.catch_warnings(record=True) as given:
            warnings.simplefilter("always")
            for time in (1e9 + 0.0005, 2e9 + 0.002, 3e9 + 0.002):
                tracker.set_time(time)
        [warning] = given
        assert "2000000000.002 is over 1/1024 of a tick off" in str(warning.message)

    # A coarser tick than the unit holds some times, and $SIMTRACK outranks the model's own choice.
    os.environ["SIMTRACK"] = "--strict --time-unit 1.234567891GHz"
    assert ask_module("1ps", "1ps", [10**12, 10**12 + 1]) == ([1234567891], "round it")
    os.environ["SIMTRACK"] = "--strict --time-unit 1ns"
    assert ask_module("1ps", "1ps", [3000, 3500]) == ([3], "100ps")
    assert ask_module("cycle", "1ps", [7]) == ([7], None)


if __name__ == "__main__":
    play()
