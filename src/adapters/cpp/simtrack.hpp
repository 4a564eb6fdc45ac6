/* simtrack for C++11 and later: an owning tracker, scoped activities, string views and stream logging.
 * Every handle converts to its C pointer, so all of <simtrack.h> works on it too. */
#ifndef SIMTRACK_HPP
#define SIMTRACK_HPP

#include <simtrack.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#if __cplusplus >= 201703L
#include <string_view>
#define SIMTRACK_NODISCARD_ [[nodiscard]]
#else
#define SIMTRACK_NODISCARD_
#endif

#ifdef SIMTRACK_DISABLE
#define SIMTRACK_WANTED_(node, byte) false
#else
#define SIMTRACK_WANTED_(node, byte) (SIMTRACK_GATE_(node, byte) != 0)
#endif

namespace simtrack
{

using object = simtrack_object;
using args = std::initializer_list<simtrack_arg>;

class error : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};

namespace detail
{

/* Event calls take any string through c_str. Only a view is copied, and only if the event is wanted. */
inline const char *c_str(const char *string, bool /* wanted */ = true)
{
    return string;
}

inline const char *c_str(const std::string &string, bool /* wanted */ = true)
{
    return string.c_str();
}

#if __cplusplus >= 201703L
class terminated_view
{
public:
    explicit terminated_view(std::string_view view)
    {
        if (view.size() < sizeof short_)
            short_[view.copy(short_, view.size())] = '\0';
        else
            long_ = view;
    }

    operator const char *() const
    {
        return long_.empty() ? short_ : long_.c_str();
    }

private:
    char short_[256];
    std::string long_;
};

inline terminated_view c_str(std::string_view view, bool wanted = true)
{
    return terminated_view(wanted ? view : std::string_view());
}
#endif

/** A parameter of a set-up call, which takes the same strings without being a template. */
class text
{
public:
    text(const char *string) : string_(string) {}
    text(const std::string &string) : string_(string.c_str()) {}
#if __cplusplus >= 201703L
    text(std::string_view view) : copy_(view), string_(copy_.c_str()) {}
#endif
    text(const text &) = delete;

    operator const char *() const
    {
        return string_;
    }

private:
    std::string copy_;
    const char *string_;
};

[[noreturn]] inline void fail(const std::string &message)
{
#ifdef __cpp_exceptions
    throw error(message);
#else
    std::fprintf(stderr, "simtrack: %s\n", message.c_str());
    std::abort();
#endif
}

/** Receives a C call's error. */
class outcome
{
public:
    outcome() = default;
    outcome(const outcome &) = delete;
    outcome &operator=(const outcome &) = delete;
    ~outcome()
    {
        if (error_)
            simtrack_error_free(error_);
    }

    simtrack_error **slot()
    {
        return &error_;
    }

    const char *message() const
    {
        return simtrack_error_message(error_);
    }

    void require(bool succeeded) const
    {
        if (!succeeded)
            fail(message());
    }

private:
    simtrack_error *error_ = nullptr;
};

/** A handle asks its Clock before each call, and is off if it says no. This one leaves time to the model. */
struct model_clock {
    static constexpr bool catch_up()
    {
        return true;
    }
};

template <class Node, class Clock> class handle
{
public:
    handle(Node *node = nullptr) : node_(node) {}

    Node *get() const
    {
        return Clock::catch_up() ? node_ : nullptr;
    }

    operator Node *() const
    {
        return get();
    }

private:
    Node *node_;
};

/* Each member below is one C call, and reads best as a table. */
/* clang-format off */

template <class Clock> class activity
{
public:
    activity() = default;
    activity(simtrack_lane *lane, simtrack_activity id) : lane_(lane), id_(id) {}
    activity(activity &&other) noexcept : lane_(other.lane_), id_(other.id_) { other.lane_ = nullptr; }
    ~activity() { simtrack_end(lane_, id_); }

    activity &operator=(activity &&other) noexcept
    {
        if (this != &other) {
            end();
            lane_ = other.lane_;
            id_ = other.release();
        }
        return *this;
    }

    void end() { simtrack_end(lane_, id_); release(); }
    void end(args list) { simtrack_end_with(lane_, id_, list.begin(), list.size()); release(); }
    /** Leaves it open, for simtrack_end. */
    simtrack_activity release() { lane_ = nullptr; return id_; }

private:
    handle<simtrack_lane, Clock> lane_;
    simtrack_activity id_ = 0;
};

template <class Clock> class lane : public handle<simtrack_lane, Clock>
{
public:
    using handle<simtrack_lane, Clock>::handle;

    bool on() const { return simtrack_lane_on(*this); }
    SIMTRACK_NODISCARD_ activity<Clock> begin(simtrack_name name) const
        { return {*this, simtrack_begin_named(*this, name)}; }
    template <class Text>
    SIMTRACK_NODISCARD_ activity<Clock> begin(const Text &name) const
        { return {*this, simtrack_begin(*this, c_str(name, wanted()))}; }
    template <class Text>
    void span(const Text &name, uint64_t from, uint64_t until) const
        { simtrack_span(*this, c_str(name, wanted()), from, until); }
    template <class Text>
    void instant(const Text &name) const { simtrack_instant(*this, c_str(name, wanted())); }
    template <class Text>
    void state(const Text &name) const { simtrack_state(*this, c_str(name, wanted())); }

    template <class Text>
    SIMTRACK_NODISCARD_ activity<Clock> begin(const Text &name, args list, object about = 0,
                                              simtrack_group group = 0) const
    {
        const simtrack_details details = {group, about, list.begin(), list.size()};
        return {*this, simtrack_begin_with(*this, c_str(name, wanted()), &details)};
    }

    template <class Text>
    void span(const Text &name, uint64_t from, uint64_t until, args list, object about = 0,
              simtrack_group group = 0) const
    {
        const simtrack_details details = {group, about, list.begin(), list.size()};
        simtrack_span_with(*this, c_str(name, wanted()), from, until, &details);
    }

    template <class Text>
    void instant(const Text &name, args list, object about = 0, simtrack_group group = 0) const
    {
        const simtrack_details details = {group, about, list.begin(), list.size()};
        simtrack_instant_with(*this, c_str(name, wanted()), &details);
    }

private:
    bool wanted() const { return SIMTRACK_WANTED_(this->get(), events); }
};

template <class Clock> class monitor : public handle<simtrack_monitor, Clock>
{
public:
    using handle<simtrack_monitor, Clock>::handle;

    bool on() const { return simtrack_monitor_on(*this); }
    void value(double now) const { simtrack_value(*this, now); }
    void add(double amount = 1) const { simtrack_add(*this, amount); }
    void sample(double observed) const { simtrack_sample(*this, observed); }
};

template <class Clock> class entity : public handle<simtrack_entity, Clock>
{
public:
    using handle<simtrack_entity, Clock>::handle;

    entity new_entity(const text &name) const { return simtrack_entity_new(*this, name); }
    lane<Clock> new_lane(const text &name) const { return simtrack_lane_new(*this, name); }
    monitor<Clock> new_monitor(const text &name, const text &unit = "") const
        { return simtrack_monitor_new(*this, name, unit); }
    entity at(const text &below) const { return simtrack_entity_at(*this, below); }
    const char *path() const { return simtrack_entity_path(*this); }
    bool on(simtrack_level level = SIMTRACK_LEVEL_TRACE) const { return simtrack_entity_on(*this, level); }
    void capacity(uint64_t amount, const text &unit = "objects") const
        { simtrack_capacity(*this, amount, unit); }
    void connect(simtrack_entity *to) const { simtrack_connect(*this, to); }

    template <class Text>
    object new_object(const Text &kind, uint64_t bytes = 0) const
        { return simtrack_object_new(*this, c_str(kind, tracing()), bytes); }
    template <class Text>
    object new_object(const Text &kind, uint64_t bytes, object parent) const
        { return simtrack_object_new_child(*this, c_str(kind, tracing()), bytes, parent); }
    template <class Text>
    object new_object_at(const Text &kind, uint64_t bytes, uint64_t tick) const
        { return simtrack_object_new_at(*this, c_str(kind, tracing()), bytes, tick); }
    void object_arg(object which, simtrack_arg arg) const { simtrack_object_arg(*this, which, arg); }
    void end_object(object which) const { simtrack_object_end(*this, which); }
    void drop_object(object which) const { simtrack_object_drop(*this, which); }

    void enter(object which = SIMTRACK_NO_OBJECT) const { simtrack_enter(*this, which); }
    void exit(object which = SIMTRACK_NO_OBJECT) const { simtrack_exit(*this, which); }
    void move(object which) const { simtrack_move(*this, which); }
    void stay(object which, uint64_t from, uint64_t until) const { simtrack_stay(*this, which, from, until); }
    template <class Text>
    void block(simtrack_entity *waits_for, const Text &reason) const
        { simtrack_block(*this, waits_for, c_str(reason, tracing())); }
    void unblock() const { simtrack_unblock(*this); }
    template <class Text>
    simtrack_wait wait_begin(simtrack_wait_kind kind, std::initializer_list<simtrack_entity *> any_of,
                             const Text &reason) const
        { return simtrack_wait_begin(*this, kind, any_of.begin(), any_of.size(), c_str(reason, tracing())); }
    void wait_end(simtrack_wait which) const { simtrack_wait_end(*this, which); }

    template <class Text>
    void log(simtrack_level level, const Text &message) const
        { if (on(level)) simtrack_log(*this, level, c_str(message)); }

private:
    bool tracing() const { return SIMTRACK_WANTED_(this->get(), tracing); }
};

/* clang-format on */

struct log_target {
    simtrack_entity *node;
    simtrack_level level;
};

/** Collects one message, and logs it at the end of the statement. */
class log_line
{
public:
    explicit log_line(log_target target) : target_(target) {}
    ~log_line()
    {
        simtrack_log(target_.node, target_.level, stream_.str().c_str());
    }

    std::ostream &stream()
    {
        return stream_;
    }

private:
    log_target target_;
    std::ostringstream stream_;
};

} // namespace detail

/* Handles are pointers: copy them freely. A default one is off. They are valid until the tracker closes. */
using entity = detail::entity<detail::model_clock>;
using lane = detail::lane<detail::model_clock>;
using monitor = detail::monitor<detail::model_clock>;
/** Ends when it is destroyed. Move it to let it outlive a scope; it must not outlive its tracker. */
using activity = detail::activity<detail::model_clock>;

/** Owns a tracker. A call that fails throws simtrack::error. */
class tracker
{
public:
    explicit tracker(const detail::text &options = "")
    {
        detail::outcome outcome;
        tracker_ = simtrack_open(options, outcome.slot());
        outcome.require(tracker_ != nullptr);
    }

    /** Also takes simtrack's flags out of the command line. */
    tracker(int &argc, char **argv, const detail::text &options = "")
    {
        detail::outcome outcome;
        tracker_ = simtrack_open_args(options, &argc, argv, outcome.slot());
        outcome.require(tracker_ != nullptr);
    }

    /** Takes over the result of simtrack_open_with or simtrack_partition_new. */
    explicit tracker(simtrack_tracker *opened) : tracker_(opened) {}

    tracker(tracker &&other) noexcept : tracker_(other.release()) {}

    tracker &operator=(tracker &&other) noexcept
    {
        tracker previous(other.release());
        std::swap(tracker_, previous.tracker_);
        return *this;
    }

    /** Prints a failure, since it cannot throw. Call close to catch one. */
    ~tracker()
    {
        detail::outcome outcome;
        if (tracker_ && !simtrack_close(tracker_, outcome.slot()))
            std::fprintf(stderr, "simtrack: %s\n", outcome.message());
    }

    void flush() const
    {
        detail::outcome outcome;
        outcome.require(simtrack_flush(tracker_, outcome.slot()));
    }

    void close()
    {
        detail::outcome outcome;
        outcome.require(simtrack_close(release(), outcome.slot()));
    }

    /* clang-format off */
    simtrack_tracker *get() const { return tracker_; }
    operator simtrack_tracker *() const { return tracker_; }
    simtrack_tracker *release() { simtrack_tracker *held = tracker_; tracker_ = nullptr; return held; }

    entity root() const { return simtrack_root(tracker_); }
    void set_time(uint64_t ticks) const { simtrack_set_time(tracker_, ticks); }
    uint64_t now() const { return simtrack_now(tracker_); }
    simtrack_name intern(const detail::text &name) const { return simtrack_intern(tracker_, name); }
    void metadata(const detail::text &key, const detail::text &value) const
        { simtrack_metadata(tracker_, key, value); }
    /* clang-format on */

private:
    simtrack_tracker *tracker_;
};

} // namespace simtrack

/** SIMTRACK_INFO_STREAM(entity) << "miss at " << address; nothing is evaluated when it is filtered out.
 * A loop of one turn evaluates the entity once, and cannot capture a caller's `else`. */
#define SIMTRACK_LOG_STREAM(entity, log_level) \
    for (::simtrack::detail::log_target simtrack_target_ = {(entity), (log_level)}; \
         simtrack_entity_on(simtrack_target_.node, simtrack_target_.level); simtrack_target_.node = nullptr) \
    ::simtrack::detail::log_line(simtrack_target_).stream()
#define SIMTRACK_ERROR_STREAM(entity) SIMTRACK_LOG_STREAM(entity, SIMTRACK_LEVEL_ERROR)
#define SIMTRACK_WARN_STREAM(entity) SIMTRACK_LOG_STREAM(entity, SIMTRACK_LEVEL_WARN)
#define SIMTRACK_INFO_STREAM(entity) SIMTRACK_LOG_STREAM(entity, SIMTRACK_LEVEL_INFO)
#define SIMTRACK_DEBUG_STREAM(entity) SIMTRACK_LOG_STREAM(entity, SIMTRACK_LEVEL_DEBUG)
#define SIMTRACK_TRACE_STREAM(entity) SIMTRACK_LOG_STREAM(entity, SIMTRACK_LEVEL_TRACE)

#endif
