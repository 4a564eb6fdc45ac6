/* Part of systemc.cpp: waits at FIFOs and locks, tries that fail, and spawned processes. */

/* A writer and a reader that time their own calls. An item's size is nothing like a char's. */
struct timed_pair {
    using item = std::string;

    timed_pair(const std::string &fifo, std::function<void(const item &)> put, std::function<item()> get)
        : name(fifo), writer((fifo + "_writer").c_str(), [this, put] { use(stalled, [&] { put("item"); }); }),
          reader((fifo + "_reader").c_str(),
                 [this, get] { use(starved, [&] { sc_assert(get() == "item"); }); })
    {
    }

    static void use(uint64_t &waited, const std::function<void()> &call)
    {
        for (int count = 0; count < 200; count++) {
            if (draw(3))
                wait(ns(draw(4)));
            const uint64_t before = sc_time_stamp().value();
            call();
            waited += sc_time_stamp().value() - before;
        }
    }

    std::string name;
    uint64_t stalled = 0, starved = 0;
    actor writer, reader;
};

/* Prints for each FIFO how long its writer was stalled and its reader starved. */
inline void random_waits()
{
    using item = timed_pair::item;
    std::vector<std::unique_ptr<timed_pair>> pairs;
    for (int size : {1, 2, 5}) {
        const std::string name = "sc" + std::to_string(size);
        std::shared_ptr<sc_fifo<item>> fifo = make<sc_fifo<item>, track::fifo<item>>(name.c_str(), size);
        pairs.push_back(std::make_unique<timed_pair>(
            name, [fifo](const item &value) { fifo->write(value); }, [fifo] { return fifo->read(); }));
    }
    for (int size : {1, 2, 5, -1, -2}) {
        const std::string name = (size > 0 ? "tlm" : "unbounded") + std::to_string(std::abs(size));
        std::shared_ptr<tlm::tlm_fifo<item>> fifo =
            make<tlm::tlm_fifo<item>, track::tlm_fifo<item>>(name.c_str(), size);
        pairs.push_back(std::make_unique<timed_pair>(
            name, [fifo](const item &value) { fifo->put(value); },
            [fifo] {
                if (draw(2))
                    fifo->peek();
                return fifo->get();
            }));
    }
    sc_start();
    for (const auto &pair : pairs)
        std::cout << pair->name << ' ' << pair->stalled << ' ' << pair->starved << '\n';
}

/* Prints for each process the time that others waited while it held the mutex. */
inline void random_mutex()
{
    auto lock = make<sc_mutex, track::mutex>("lock");
    uint64_t caused[4] = {}, since = 0, waiting = 0;
    int owner = -1;
    auto account = [&] {
        if (owner >= 0)
            caused[owner] += waiting * (sc_time_stamp().value() - since);
        since = sc_time_stamp().value();
    };
    sc_vector<actor> users("user");
    users.init(4, [&](const char *name, std::size_t index) {
        return new actor(name, [&, index] {
            for (int turn = 0; turn < 50; turn++) {
                wait(ns(draw(8)));
                account();
                waiting++;
                lock->lock();
                account();
                waiting--;
                owner = static_cast<int>(index);
                wait(ns(draw(5)));
                account();
                owner = -1;
                lock->unlock();
            }
        });
    });
    sc_start();
    for (int index = 0; index < 4; index++)
        std::cout << "user_" << index << "::holding lock " << caused[index] << '\n';
}

inline void mutex_deadlock()
{
    auto left = make<sc_mutex, track::mutex>("left"), right = make<sc_mutex, track::mutex>("right");
    auto take = [](sc_mutex &first, sc_mutex &second) {
        first.lock();
        wait(ns(1));
        second.lock();
    };
    actor one("one", [&] { take(*left, *right); }), two("two", [&] { take(*right, *left); });
    sc_start();
}

/* The owner works until 5 ns, is stalled until 25, and works until 35. Its rival has waited from 1 ns. */
inline void stalled_owner()
{
    auto lock = make<sc_mutex, track::mutex>("lock");
    auto queue = make<sc_fifo<int>, track::fifo<int>>("queue", 1);
    actor owner("owner", [&] {
        lock->lock();
        wait(ns(5));
        for (int item = 0; item < 3; item++)
            queue->write(item);
        wait(ns(10));
        lock->unlock();
    });
    actor rival("rival", [&] {
        wait(ns(1));
        lock->lock();
    });
    actor drain("drain", [&] {
        queue->read();
        wait(ns(20));
        queue->read();
    });
    sc_start();
}

/* The three uses of a semaphore: a pool, credits that another gives back, and a signal. */
inline void semaphores()
{
    auto pool = make<sc_semaphore, track::semaphore>("pool", 2);
    auto credits = make<sc_semaphore, track::semaphore>("credits", 1);
    auto bell = make<sc_semaphore, track::semaphore>("bell", 0);
    auto borrow = [&](uint64_t from) {
        wait(ns(from));
        pool->wait();
        wait(ns(20));
        pool->post();
    };
    auto repeat = [](int times, uint64_t pause, const std::function<void()> &call) {
        return [=] {
            for (int turn = 0; turn < times; turn++) {
                wait(ns(pause));
                call();
            }
        };
    };
    actor first("first", [&] { borrow(0); }), second("second", [&] { borrow(1); }),
        late("late", [&] { borrow(4); });
    actor sender("sender", repeat(4, 0, [&] { credits->wait(); }));
    actor receiver("receiver", repeat(3, 10, [&] { credits->post(); }));
    actor porter("porter", repeat(3, 0, [&] { bell->wait(); }));
    actor guest("guest", repeat(3, 7, [&] { bell->post(); }));
    sc_start();
}

/* A method tries each nanosecond, and there is room at 10.5, 20.5 and so on. */
inline void failed_writes()
{
    track::fifo<int> queue("queue", 1);
    int failures = 0;
    sc_spawn_options method;
    method.spawn_method();
    sc_spawn(
        [&] {
            failures += !queue.nb_write(1);
            next_trigger(ns(1));
        },
        "producer", &method);
    actor consumer("consumer", [&] {
        for (wait(sc_time(500, SC_PS));; wait(ns(10)))
            queue.read();
    });
    sc_start(ns(100));
    std::cout << failures << '\n';
}

/* Each way in which the wait that a failure began can end. */
inline void tries()
{
    track::tlm_fifo<int> full("full", 1), left("left", 1), right("right", 1), spare("spare", -1);
    track::mutex lock("lock");
    full.nb_put(0);
    int item = 0;
    auto fail_then = [&](const std::function<void()> &next) {
        return [&, next] {
            full.nb_put(1);
            wait(ns(10));
            next();
        };
    };
    actor ends("ends", fail_then([] {}));
    actor moves_on("moves_on", fail_then([&] {
                       spare.put(1);
                       wait(ns(50));
                   }));
    actor blocks("blocks", fail_then([&] { lock.lock(); }));
    actor owner("owner", [&] {
        lock.lock();
        wait(ns(25));
        right.put(1);
        lock.unlock();
    });
    actor knocks("knocks", [&] {
        wait(ns(20));
        lock.trylock();
        wait(ns(50));
    });
    actor arbiter("arbiter", [&] {
        while (!left.nb_get(item) && !right.nb_get(item))
            wait(ns(10));
        wait(ns(50));
    });
    sc_start();
}

inline void poll_both_ways(const std::function<void()> &pause)
{
    track::fifo<int> there("there", 1), back("back", 1);
    auto flood = [pause](track::fifo<int> &in, track::fifo<int> &out) {
        int item = 0;
        in.nb_read(item);
        for (wait(ns(1));; pause())
            while (out.nb_write(item))
                ;
    };
    actor east("east", [&] { flood(back, there); }), west("west", [&] { flood(there, back); });
    sc_start(ns(100));
}

inline void polling_deadlock()
{
    poll_both_ways([] { wait(ns(10)); });
}

/* For all that the run shows, each may read when it wakes. */
inline void single_try()
{
    poll_both_ways([] { wait(ns(1000)); });
}

inline void last_try()
{
    poll_both_ways([] { wait(); });
}

/* 300 short processes under each kind of name, and two that last. The same name is used again at once.
 * Each has a semaphore of its own. */
inline void spawns()
{
    track::fifo<int> queue("queue", 1), idle("idle");
    actor host("host", [&] {
        for (const char *name : {"port_0", "port_1"})
            sc_spawn([&] { idle.read(); }, name);
        for (int job = 0; job < 300; job++) {
            const std::string numbered = "job_" + std::to_string(job);
            for (const char *name : {static_cast<const char *>(nullptr), numbered.c_str(), "same"}) {
                track::semaphore done(0);
                sc_spawn(
                    [&] {
                        queue.write(job);
                        done.post();
                    },
                    name);
                done.wait();
            }
        }
    });
    actor sink("sink", [&] {
        for (;; wait(ns(10)))
            queue.read();
    });
    sc_start();
}

/* When the run ends, one spawned process waits for another that is merely slow. */
inline void siblings()
{
    track::mutex lock("lock");
    actor host("host", [&] {
        for (int child = 0; child < 2; child++)
            sc_spawn([&] {
                lock.lock();
                wait(ns(500));
            });
    });
    sc_start(ns(100));
}

struct putter : sc_module {
    explicit putter(const sc_module_name &name) : sc_module(name) {}

    sc_port<tlm::tlm_blocking_put_if<int>> out{"out"};
};

struct getter : sc_module {
    explicit getter(const sc_module_name &name) : sc_module(name) {}

    sc_port<tlm::tlm_get_peek_if<int>> in{"in"};
};

/* Only its port names the reader, which never comes. At 10 ns the FIFO grows by one. */
inline void tlm_fifo_ports()
{
    auto queue = make<tlm::tlm_fifo<int>, track::tlm_fifo<int>>("queue", 1);
    putter source("source");
    getter sink("sink");
    source.out(*queue);
    sink.in(*queue);
    actor writer("writer", [&] {
        for (;;)
            source.out->put(1);
    });
    actor grower("grower", [&] {
        wait(ns(10));
        queue->nb_expand();
    });
    sc_start(ns(30));
}
