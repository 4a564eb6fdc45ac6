/* Part of <simtrack/systemc.hpp>: signals as monitors, and as lanes where a number will not do. */
#ifndef SIMTRACK_SYSTEMC_SIGNALS_HPP
#define SIMTRACK_SYSTEMC_SIGNALS_HPP

#include <simtrack/systemc/actors.hpp>
#include <simtrack/systemc/values.hpp>

/* <systemc> declares sc_spawn only under a macro, which the model may not have defined in time. */
#include <sysc/kernel/sc_spawn.h>

namespace simtrack
{
namespace systemc
{
namespace detail
{

class watched_signal
{
public:
    using reader = std::function<reading()>;
    using finder = std::function<const sc_core::sc_event &()>; /* a port has no event until it is bound */

    /** @p named is the signal, or a port of it. Unless @p is_number, its readings are only text. */
    watched_signal(const sc_core::sc_object &named, std::string unit, bool is_number, reader read,
                   finder changed)
        : named_(named), unit_(std::move(unit)), is_number_(is_number), read_(std::move(read)),
          changed_(std::move(changed))
    {
    }

    const sc_core::sc_object &named() const
    {
        return named_;
    }

    void start()
    {
        owner_ = entity_or_root(named_.get_parent_object());
        if (is_number_)
            values_ = owner_.new_monitor(named_.basename(), unit_);

        sc_core::sc_spawn_options options;
        options.spawn_method();
        options.set_sensitivity(&changed_());
        sc_core::sc_spawn([this] { record(false); }, sc_core::sc_gen_unique_name(watcher_name), &options);
    }

    void record(bool only_a_change)
    {
        if (!is_open())
            return;
        reading value = read_();
        if (only_a_change && value.number == last_.number && value.text == last_.text)
            return;
        values_.value(value.number);
        if (!value.text.empty() || !texts_.empty())
            show(value.text.empty() ? text_of(value.number) : value.text);
        last_ = std::move(value);
    }

private:
    static std::string text_of(double number)
    {
        std::ostringstream text;
        text.imbue(std::locale::classic());
        if (number >= 0 && number < first_inexact && number == std::floor(number))
            text << "0x" << std::hex << static_cast<uint64_t>(number);
        else
            text << std::setprecision(17) << number;
        return text.str();
    }

    /* Text that is too long for a name goes on in further lanes. */
    void show(const std::string &text)
    {
        const std::size_t part = SIMTRACK_MAX_NAME;
        while (texts_.size() * part < text.size())
            texts_.push_back(owner_.new_lane(named_.basename() + std::string(is_number_ ? ".exact" : "")));
        for (std::size_t i = 0; i < texts_.size(); i++) {
            simtrack_state(texts_[i], nullptr); /* a change may print as the same text */
            if (i * part < text.size())
                texts_[i].state(text.substr(i * part, part));
        }
    }

    const sc_core::sc_object &named_;
    std::string unit_;
    bool is_number_;
    reader read_;
    finder changed_;
    entity owner_;
    monitor values_;
    std::vector<lane> texts_;
    reading last_ = {0, ""};
};

struct signal_state {
    std::vector<std::unique_ptr<watched_signal>> watched;
    bool ports_are_bound = false;
};

inline void add_signal(watched_signal signal)
{
    signal_state &state = shared<signal_state>();
    state.watched.emplace_back(new watched_signal(std::move(signal)));
    if (state.ports_are_bound && is_open())
        state.watched.back()->start();
}

inline void start_watching_signals()
{
    shared<signal_state>().ports_are_bound = true;
    for (const auto &signal : shared<signal_state>().watched)
        signal->start();
}

/** After sc_stop no process sees the last delta cycle's changes. */
inline void record_last_changes()
{
    for (const auto &signal : shared<signal_state>().watched)
        signal->record(true);
}

struct unchanged {
    template <class T> const T &operator()(const T &value) const
    {
        return value;
    }
};

/** Reads a signal whose type is not known, if it is one of @p T. */
template <class T> void try_reader(const sc_core::sc_object &signal, watched_signal::reader &read)
{
    if (const auto *typed = dynamic_cast<const sc_core::sc_signal_in_if<T> *>(&signal))
        read = [typed] { return reading_of(typed->read()); };
}

template <class... Types> watched_signal::reader reader_among(const sc_core::sc_object &signal)
{
    watched_signal::reader read;
    (void)std::initializer_list<int>{(try_reader<Types>(signal, read), 0)...};
    return read;
}

inline reading from_text(const std::string &printed)
{
    const std::size_t most = 4 * SIMTRACK_MAX_NAME;
    std::string text = printed.size() > most ? printed.substr(0, most - 3) + "..." : printed;
    std::replace_if(
        text.begin(), text.end(), [](char c) { return c == '\n' || c == '\0'; }, ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    return {0, text.empty() ? "(empty)" : text};
}

/** Watches a signal of any type. A template of any width, or a type of the model's, is read as it prints. */
inline void watch_untyped(const sc_core::sc_object &named, const sc_core::sc_signal_channel &signal)
{
    auto holds = [&signal](const char *type) {
        return derives_from(typeid(signal),
                            (std::string("N7sc_core15sc_signal_in_ifIN5sc_dt") + type).c_str());
    };
    watched_signal::reader read =
        reader_among<bool, char, signed char, unsigned char, short, unsigned short, int, unsigned, long,
                     unsigned long, long long, unsigned long long, float, double, sc_dt::sc_logic>(signal);
    bool is_number = true;
    if (!read) {
        reading (*parse)(const std::string &) = from_text;
        if (holds("5sc_bvI") || holds("5sc_lvI"))
            parse = from_bits;
        for (const char *type :
             {"6sc_intI", "7sc_uintI", "9sc_bigintI", "10sc_biguintI", "8sc_fixedI", "9sc_ufixedI"})
            parse = holds(type) ? from_fraction : parse;
        is_number = parse != from_text;
        auto stream = std::make_shared<std::ostringstream>();
        stream->imbue(std::locale::classic());
        read = [&signal, parse, stream] {
            stream->str("");
            signal.print(*stream);
            return parse(stream->str());
        };
    }
    add_signal({named, "", is_number, read,
                [&signal]() -> const sc_core::sc_event & { return signal.value_changed_event(); }});
}

} // namespace detail

/** Records a signal, buffer, clock or port as a monitor of its module. @p convert makes a value a number. */
template <class Signal, class Convert = detail::unchanged>
void watch(const Signal &signal, const std::string &unit = "", Convert convert = Convert())
{
    detail::add_signal({signal, unit, true,
                        [&signal, convert] { return detail::reading_of(convert(signal.read())); },
                        [&signal]() -> const sc_core::sc_event & { return signal.value_changed_event(); }});
}

} // namespace systemc
} // namespace simtrack

#endif
