/* Part of systemc.cpp: the tracked FIFO. */
#include <random>

struct line : sc_module {
    explicit line(const sc_module_name &name) : sc_module(name) {}

    actor source{"source", [this] {
                     for (int item = 0; item < 5; item++)
                         queue = item;
                 }};
    track::fifo<int> queue{"queue", 2};
    actor sink{"sink", [this] {
                   for (;;) {
                       queue.read();
                       wait(ns(10));
                   }
               }};
};

inline void back_pressure()
{
    line top("top");
    sc_start(ns(70));
}

/* Each waits to hear from the other. The server has a second thread, which is not stuck. */
/* The second batch is more than the FIFO holds, and the server reads none of it before the word to go. */
inline void deadlock()
{
    track::fifo<int> requests("requests", 2), go("go");
    actor client("client", [&] {
        for (int batch : {1, 3}) {
            for (int i = 0; i < batch; i++)
                requests.write(i);
            go.write(batch);
            wait(ns(10));
        }
    });
    actor server("server", [&] {
        for (;;)
            for (int batch = go.read(); batch; batch--)
                requests.read();
    });
    sc_start();
}

inline void idle()
{
    track::fifo<int> requests("requests"), replies("replies");
    actor client("client", [&] {
        requests.write(1);
        replies.read();
        replies.read();
    });
    actor server(
        "server",
        [&] {
            for (;;) {
                int request = requests.read();
                wait(ns(10));
                replies.write(request);
            }
        },
        [] { wait(ns(50)); });
    sc_start();
}

inline void killed_reader()
{
    track::fifo<int> queue("queue");
    sc_process_handle victim;
    actor reader("reader", [&] {
        victim = sc_get_current_process_handle();
        queue.read();
    });
    actor killer("killer", [&] {
        wait(ns(10));
        victim.kill();
    });
    sc_start(ns(30));
}

/* Prints each operation with its time and delta cycle, and how many items the FIFO then holds. */
inline void random_fifo()
{
    std::unique_ptr<sc_fifo<int>> queue(is_tracked() ? new track::fifo<int>("queue", 3)
                                                     : new sc_fifo<int>("queue", 3));
    std::mt19937 random(7); /* NOLINT(cert-msc32-c,cert-msc51-cpp): every run is the same */
    int held = 0;
    auto use = [&](bool writes) {
        for (int item = 0; item < 300; item++) {
            if (random() % 2)
                wait(ns(random() % 4));
            int value = item;
            if (random() % 2)
                writes ? queue->write(value) : queue->read(value);
            else if (!(writes ? queue->nb_write(value) : queue->nb_read(value)))
                continue;
            held += writes ? 1 : -1;
            std::cout << sc_time_stamp().value() << ',' << held << ' ' << sc_delta_count() << ' ' << value
                      << '\n';
        }
    };
    actor writer("writer", [&] { use(true); });
    actor reader("reader", [&] { use(false); });
    sc_start();
}
