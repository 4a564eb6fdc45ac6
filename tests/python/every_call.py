"""Makes each call of the module."""

from decimal import Decimal
from fractions import Fraction

from simtrack import Hex, Level, Tracker

from cases import play


def describe(root):
    soc = root.new_entity("soc")
    link, bank = soc.at("link"), root.at("soc::l2::bank")
    link.capacity(256, "bytes")
    bank.capacity(2)
    link.connect(bank)
    bank.alias("hot")
    assert (bank.path, root.find("hot"), root.find("cold")) == ("soc::l2::bank", bank, None)
    assert len({bank, soc.at("l2::bank"), link}) == 2
    return soc, link, bank


def move_objects(tracker, soc, link, bank):
    load = soc.new_object("load", 64, address=Hex(128))
    fill = soc.new_object("fill", parent=load)
    link.enter(load)
    tracker.set_time(1.5)
    bank.move(load)
    load.set(hit=False, bytes=3)
    with link.enter(fill), link.wait(bank, None, reason="credit"):
        tracker.set_time(Fraction(5, 2))
    bank.exit(load)
    fill.drop()
    load.end(soc)
    with soc.new_object("late", at=0.5) as late:
        link.stay(late, 0.5, Decimal("1.0"))
        bank.enter(late, at=2)
        bank.exit(late, at=3)
    token = soc.new_object("parcel").export()
    assert token
    bank.import_object("parcel", 8, token=token).end()


def count_and_wait(tracker, link, bank):
    link.enter_amount(100)
    link.exit_amount(30)
    link.set_occupancy(0)
    with bank.enter():
        link.block(bank, "full")
        idle = bank.wait(starved=True)
        tracker.set_time(5)
    link.unblock()
    idle.end()


def use_lanes_and_monitors(tracker, soc):
    alu, group, op = soc.new_lane("alu"), soc.new_group("burst"), soc.new_object("op")
    assert alu == soc.lane_at("alu")
    multiply = alu.begin("mul", object=op, group=group, name="first")
    with alu.begin("add") as add:
        tracker.set_time(6)
        add.end(carry=True)
    multiply.end()
    alu.span("div", 5.5, 7, width=32)
    alu.instant("typed", a=-(2**63), b=2**64 - 1, c=2**64, d=Hex(2**70), e=-0.25, f="7", g=Fraction(1, 2))
    op.end()
    power = soc.lane_at("power::mode")
    power.state("on")
    credits = soc.new_monitor("credits", "flits")
    credits.value(2.5)
    credits.add()
    soc.monitor_at("l2::hops").sample(3)
    tracker.set_time(8)
    power.state(None)
    assert alu.on() and credits.on() and soc.on()
    alu.destroy()
    credits.destroy()


def every_call():
    argv = ["model", "--mine", "", "--text-level", "trace", "caf\udce9", "--", "--stats"]
    with Tracker("--time-unit 500ps --strict", unit="1ns", argv=argv) as tracker:
        assert argv == ["model", "--mine", "", "caf\udce9", "--", "--stats"]
        tracker.metadata("seed", 42)
        soc, link, bank = describe(tracker.root)
        move_objects(tracker, soc, link, bank)
        tracker.set_time(4)
        count_and_wait(tracker, link, bank)
        use_lanes_and_monitors(tracker, soc)
        for say in (soc.error, soc.warn, soc.info, soc.debug, soc.trace):
            say(say.__name__)
        assert tracker.tick == 16


def steer():
    with Tracker("--perfetto-ring 1M --text-file run.log --strict") as tracker:
        core = tracker.root.at("core")
        work = core.new_lane("work")
        work.instant("before")
        tracker.pause()
        tracker.set_time(10)
        work.instant("paused")
        tracker.set_time(20)
        tracker.resume()
        work.instant("after")
        tracker.filter("work=off", backend="perfetto")
        assert not work.on() and core.on(Level.DEBUG)
        work.instant("filtered")
        tracker.dump()
        core.info("first")
        core.info("second")
        tracker.flush()
        with open("run.log") as log:
            assert log.read().endswith("20 INFO core: second\n")


def odd_text():
    with Tracker("--perfetto --strict") as tracker:
        core = tracker.root.at("cœur")
        core.warn("100%s %n\0after \udc80")
        core.new_lane("線").instant("a\0b", **{"größe": "5 µm\0!"})


def outlive_an_entity():
    with Tracker("--perfetto --strict") as tracker:
        packet = tracker.root.at("txn::stage").new_object("packet")
        tracker.root.at("txn::stage").enter(packet)
        tracker.set_time(3)
        tracker.root.at("txn").destroy()
        tracker.set_time(5)
        packet.set(late=True)
        packet.end()


if __name__ == "__main__":
    play()
