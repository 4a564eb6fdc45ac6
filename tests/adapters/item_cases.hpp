/* Part of systemc.cpp: the journeys of items through FIFOs. */

struct parcel {
    unsigned id;
};

inline std::ostream &operator<<(std::ostream &out, const parcel &item)
{
    return out << item.id;
}

inline void send_parcels(track::fifo<parcel> &in, std::vector<uint64_t> &entered)
{
    for (unsigned id = 0; id < 100; id++) {
        wait(ns(1 + draw(5)));
        in.write({id});
        entered.push_back(sc_time_stamp().value());
    }
}

/* A stage of one thread, and one whose two threads hold several items between them.
 * Prints when each item entered the first FIFO and left the last. */
inline void items_in_order()
{
    track::fifo<parcel> in("in", 2);
    track::tlm_fifo<unsigned> middle("middle", 2);
    track::fifo<unsigned> out("out", 1);
    sc_fifo<unsigned> inner("inner", 3);
    track::follow("parcel", in, middle, out);
    std::vector<uint64_t> entered;
    actor source("source", [&] { send_parcels(in, entered); });
    actor filter("filter", [&] {
        for (;;) {
            const unsigned id = in.read().id;
            wait(ns(draw(4)));
            id % 10 == 3 ? track::discard(in) : middle.put(id);
        }
    });
    actor stage(
        "stage",
        [&] {
            for (;;)
                inner.write(middle.get());
        },
        [&] {
            for (;; wait(ns(draw(6))))
                out.write(inner.read());
        });
    actor sink("sink", [&] {
        for (;; wait(ns(draw(8)))) {
            const unsigned id = out.read();
            std::cout << entered[id] << ',' << sc_time_stamp().value() << '\n';
        }
    });
    sc_start();
}

/* Items overtake each other, and take one of two ways out. Prints each one's key, way and times. */
inline void items_by_key()
{
    track::fifo<parcel> in("in", 2), even("even", 2), odd("odd", 2);
    for (track::fifo<parcel> *out : {&even, &odd})
        track::follow_by_key(
            "parcel", [](const parcel &item) { return item.id; }, in, *out);
    std::vector<uint64_t> entered;
    actor source("source", [&] { send_parcels(in, entered); });
    actor network("network", [&] {
        for (;;)
            sc_spawn([&, item = in.read()] {
                wait(ns(draw(30)));
                (item.id % 2 ? odd : even).write(item);
            });
    });
    auto drain = [&](track::fifo<parcel> &out) {
        for (;; wait(ns(draw(8)))) {
            const unsigned id = out.read().id;
            std::cout << id << ',' << out.name() << "::objects," << entered[id] << ','
                      << sc_time_stamp().value() << '\n';
        }
    };
    actor sink(
        "sink", [&] { drain(even); }, [&] { drain(odd); });
    sc_start();
}

inline void items_followed_twice()
{
    track::fifo<int> queue("queue");
    track::follow("flit", queue);
    track::follow("packet", queue);
}
