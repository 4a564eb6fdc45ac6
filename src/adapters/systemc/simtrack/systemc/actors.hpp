/* Part of <simtrack/systemc.hpp>: the entity that stands for a process. */
#ifndef SIMTRACK_SYSTEMC_ACTORS_HPP
#define SIMTRACK_SYSTEMC_ACTORS_HPP

#include <simtrack/systemc/internals.hpp>

#include <memory>

namespace simtrack
{
namespace systemc
{
namespace detail
{

constexpr char watcher_name[] = "simtrack_watch";

inline bool is_model_process(const sc_core::sc_object *object)
{
    return dynamic_cast<const process *>(object) &&
           std::strncmp(object->basename(), watcher_name, sizeof watcher_name - 1) != 0;
}

/** job_17 is a job. */
inline std::string without_numbers(std::string name)
{
    name.erase(std::remove_if(name.begin(), name.end(), [](char c) { return c >= '0' && c <= '9'; }),
               name.end());
    return name.erase(name.find_last_not_of('_') + 1);
}

/** The entities that a module's spawned processes of one name take turns in. One entity for all at once would
 * not do: a process that waits for its sibling would seem to wait for itself. */
struct entity_pool {
    std::string name;
    std::vector<entity> spare;
    bool turns_over = false; /* until one of them ends, they may be fixed parts, and keep their own names */
};

class shortage;

/** What an actor waits for, and holds. Only a shortage changes it. */
struct want {
    struct lack {
        shortage *what;
        uint64_t last_tried;
    };

    std::vector<lack> lacks; /* any one would do */
    std::vector<shortage *> holds;
    bool is_known_to_wait = false; /* by those who wait for what it holds */
    simtrack_wait open = 0;
    bool is_try = false; /* a call that does not block has failed */
    bool was_retried = false;
    bool is_on_agenda = false;
    uint64_t last_moved = UINT64_MAX;
};

/** A process, for as long as it runs or anything names it. */
class actor
{
public:
    actor(const process &which, entity module, entity_pool *pool)
        : name_(which.name()), basename_(which.basename()), id_(which.proc_id), module_(module), pool_(pool)
    {
        /* An entity with a wait open cannot move, so a module stands for a process only if it has no other.
         */
        const sc_core::sc_object *parent = which.get_parent_object();
        if (pool)
            return;
        const bool is_alone = parent && std::count_if(children_of(parent).begin(), children_of(parent).end(),
                                                      is_model_process) == 1;
        place_ = is_alone ? module : entity_of(which);
    }

    actor(const actor &) = delete;

    ~actor()
    {
        if (has_borrowed_)
            pool_->spare.push_back(place_);
    }

    entity place()
    {
        if (!pool_ || place_.get())
            return place_;
        has_borrowed_ = pool_->turns_over || basename_ == pool_->name;
        if (has_borrowed_ && !pool_->spare.empty()) {
            place_ = pool_->spare.back();
            pool_->spare.pop_back();
        } else {
            place_ = module_.new_entity(has_borrowed_ ? pool_->name : basename_);
        }
        return place_;
    }

    /** Who is to do again what it did: once a spawned process has ended, the module that spawns them. */
    entity successor()
    {
        return pool_ && has_ended() && module_.get() != simtrack_root(kernel().tracker) ? module_ : place();
    }

    bool has_ended()
    {
        if (!has_ended_) {
            auto *found = dynamic_cast<process *>(sc_core::sc_find_object(name_.c_str()));
            has_ended_ = !found || found->proc_id != id_ || inside_process::has_ended(*found);
            if (has_ended_ && pool_)
                pool_->turns_over = true;
        }
        return has_ended_;
    }

    int id() const
    {
        return id_;
    }

    want wants;
    bool has_carried = false; /* an item from one FIFO towards another */

private:
    std::string name_, basename_;
    int id_;
    entity module_, place_;
    entity_pool *pool_; /* NULL unless it was spawned during the simulation */
    bool has_borrowed_ = false, has_ended_ = false;
};

using actor_ptr = std::shared_ptr<actor>;

class actor_table
{
public:
    const actor_ptr &of(process &which)
    {
        auto found = by_id_.find(which.proc_id);
        if (found != by_id_.end())
            return found->second;
        const entity module = entity_or_root(enclosing_module(&which));
        entity_pool *pool = nullptr;
        if (sc_core::sc_process_handle(&which).dynamic()) {
            let_go_of_the_ended();
            spawned_.push_back(which.proc_id);
            pool = &pool_for(module, without_numbers(which.basename()));
        }
        return by_id_[which.proc_id] = std::make_shared<actor>(which, module, pool);
    }

private:
    static constexpr std::size_t few = 16;

    /* With many alive, only each time that they have doubled. */
    void let_go_of_the_ended()
    {
        if (spawned_.size() < next_search_)
            return;
        auto is_gone = [this](int id) { return by_id_[id]->has_ended() && by_id_.erase(id); };
        spawned_.erase(std::remove_if(spawned_.begin(), spawned_.end(), is_gone), spawned_.end());
        next_search_ = spawned_.size() < few ? 0 : 2 * spawned_.size();
    }

    /* Names that are the kernel's, or differ in more than a number, come to "spawned". */
    entity_pool &pool_for(const simtrack_entity *module, std::string name)
    {
        std::map<std::string, entity_pool> &pools = pools_[module];
        const bool is_nameless = name.empty() || name == "thread_p" || name == "method_p";
        if (is_nameless || (pools.size() >= few && !pools.count(name)))
            name = "spawned";
        entity_pool &pool = pools[name];
        pool.name = name;
        pool.turns_over |= is_nameless;
        return pool;
    }

    std::unordered_map<const simtrack_entity *, std::map<std::string, entity_pool>> pools_;
    std::unordered_map<int, actor_ptr> by_id_;
    std::vector<int> spawned_;
    std::size_t next_search_ = 0;
};

inline const actor_ptr &actor_of(process &which)
{
    return shared<actor_table>().of(which);
}

/** NULL outside any process, or if no backend follows waits at @p channel. */
inline actor_ptr running_actor(const simtrack_entity *channel)
{
    if (!follows_objects(channel) || sc_core::sc_get_status() != sc_core::SC_RUNNING)
        return nullptr;
    process *running = sc_core::sc_get_current_process_b();
    return running ? actor_of(*running) : nullptr;
}

} // namespace detail
} // namespace systemc
} // namespace simtrack

#endif
