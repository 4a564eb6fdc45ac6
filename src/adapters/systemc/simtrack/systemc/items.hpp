/* Part of <simtrack/systemc.hpp>: decides which items, in FIFOs in a row, are one object. */
#ifndef SIMTRACK_SYSTEMC_ITEMS_HPP
#define SIMTRACK_SYSTEMC_ITEMS_HPP

#include <simtrack/systemc/actors.hpp>

#include <deque>

namespace simtrack
{
namespace systemc
{
namespace detail
{

/** The objects in one FIFO, and those that were read from it and are yet to be written to a next. */
class item_ledger
{
public:
    void follow(const std::string &kind, bool by_key)
    {
        if (is_followed_ && (kind != kind_ || by_key != by_key_))
            simtrack::detail::fail("a FIFO is followed as '" + kind_ + (by_key_ ? "' by key" : "' by order") +
                                   ", and again as '" + kind + (by_key ? "' by key" : "' by order"));
        is_followed_ = true;
        kind_ = kind;
        by_key_ = by_key;
    }

    void feed(item_ledger &next)
    {
        if (!onward_)
            onward_ = std::make_shared<transit>();
        next.sources_.push_back(onward_);
    }

    /** Without keys, every item's is 0. */
    void put(entity fifo, const actor_ptr &writer, uint64_t key)
    {
        if (!is_followed_)
            return;
        object id = claim(writer, key);
        if (!id) {
            id = (writer ? writer->place() : fifo).new_object(kind_);
            if (id && by_key_)
                fifo.object_arg(id, simtrack_arg_uint("key", key));
        }
        if (id)
            fifo.enter(id);
        inside_.push_back({id, key});
    }

    /** The FIFO still holds @p left. Its oldest items may be from before it was followed. */
    void take(entity fifo, const actor_ptr &reader, std::size_t left)
    {
        if (inside_.size() <= left)
            return;
        const item taken = inside_.front();
        inside_.pop_front();
        if (taken.id)
            fifo.exit(taken.id);
        if (onward_ && follows_objects(fifo)) {
            if (reader)
                reader->has_carried = true;
            if (taken.id && reader)
                reader->place().enter(taken.id);
            onward_->emplace(place{taken.key, ++shared<read_count>().reads}, carried{taken.id, reader});
        } else if (taken.id) {
            fifo.end_object(taken.id);
        }
    }

    /** Drops the item that @p reader took last, of those that it has not passed on. */
    void discard(entity fifo, const actor_ptr &reader)
    {
        if (!onward_)
            return;
        auto last = onward_->end();
        for (auto entry = onward_->begin(); entry != onward_->end(); ++entry)
            if (entry->second.reader == reader && (last == onward_->end() || turn(entry) > turn(last)))
                last = entry;
        if (last == onward_->end())
            return;
        if (last->second.id)
            fifo.drop_object(last->second.id);
        onward_->erase(last);
    }

private:
    struct item {
        object id;
        uint64_t key;
    };
    struct carried {
        object id;
        actor_ptr reader;
    };
    struct read_count {
        uint64_t reads = 0;
    };
    using place = std::pair<uint64_t, uint64_t>; /* its key, and its turn among all reads */
    using transit = std::map<place, carried>;

    static uint64_t turn(transit::const_iterator entry)
    {
        return entry->first.second;
    }

    /* The oldest with this key that the writer itself read, or else the oldest that anyone did. */
    object claim(const actor_ptr &writer, uint64_t key)
    {
        transit *from = nullptr;
        transit::iterator best;
        auto rank = [&writer](transit::const_iterator entry) {
            return std::make_pair(entry->second.reader != writer, turn(entry));
        };
        for (const auto &source : sources_) {
            for (auto entry = source->lower_bound({key, 0});
                 entry != source->end() && entry->first.first == key; ++entry) {
                if (!from || rank(entry) < rank(best)) {
                    from = source.get();
                    best = entry;
                }
                if (!writer || !writer->has_carried || entry->second.reader == writer)
                    break;
            }
        }
        if (!from)
            return 0;
        const carried claimed = best->second;
        from->erase(best);
        if (claimed.id && claimed.reader)
            claimed.reader->place().exit(claimed.id);
        return claimed.id;
    }

    bool is_followed_ = false, by_key_ = false;
    std::string kind_;
    std::deque<item> inside_;
    std::shared_ptr<transit> onward_; /* NULL at the end of a row */
    std::vector<std::shared_ptr<transit>> sources_;
};

} // namespace detail
} // namespace systemc
} // namespace simtrack

#endif
