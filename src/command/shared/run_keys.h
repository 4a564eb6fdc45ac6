/* Sorts the metadata of several runs into settings, seeds and mere labels, to tell which are replicates. */
#ifndef COMMAND_SHARED_RUN_KEYS_H
#define COMMAND_SHARED_RUN_KEYS_H

#include "summary/summary.h"

/* Two keys that come from the summary itself, since runs that differ in them are no replicates. */
#define TIME_UNIT_KEY "(tick)"
#define WINDOW_KEY "(from)"

/* The keys whose role the user has given. Each list may be NULL. */
struct key_flags {
    char **seeds, **ignored, **axes;
};

#define SEED_ENTRY(flags) \
    { \
        "seed-key", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags)->seeds, \
            "this metadata tells replicates apart, as a seed does", "KEY" \
    }
#define IGNORE_ENTRY(flags) \
    { \
        "ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags)->ignored, \
            "this metadata is no setting, though it differs", "KEY" \
    }

void key_flags_clear(struct key_flags *flags);

/* Whether it is called as seeds are. */
bool is_seed_name(const char *key);

/* A table of a run's keys to their text, which outlives the summary. The caller frees it. */
GHashTable *metadata_of(const struct summary *summary);
/* NO_VALUE if the run lacks the key. */
const char *metadata_value(GHashTable *metadata, const char *key);

/* Each lists keys by name. They belong to the runs' tables. */
struct run_keys {
    GPtrArray *fixed;    /* the same in every run */
    GPtrArray *settings; /* these and the next two differ */
    GPtrArray *seeds;
    GPtrArray *labels; /* dates, hosts and the like */
};

/* `runs` holds the tables of metadata_of, here and below. */
void run_keys_init(struct run_keys *keys, const GPtrArray *runs, const struct key_flags *flags);
void run_keys_clear(struct run_keys *keys);
/* Fails for a key in the flags that no run has. */
bool check_key_flags(const struct key_flags *flags, const GPtrArray *runs, GError **error);
/* Text that is equal for two runs just if their values of these keys are. The caller frees it. */
char *join_values(GHashTable *metadata, const GPtrArray *keys);
/* Whether two runs agree in all settings and seeds; `twins` gets the places of the first such. */
bool find_twins(const struct run_keys *keys, const GPtrArray *runs, guint twins[2]);
/* Fails if two of the paths lead to one file. */
bool check_distinct_files(const char *const *paths, size_t count, GError **error);
/* With each number in it as a star: "node_*::queue". The caller frees it. */
char *mask_numbers(const char *name);

#endif
