/* The entities, lanes and monitors that gwr knows by number. What gives NULL has failed the input. */
#ifndef TEXT_GWR_NODES_H
#define TEXT_GWR_NODES_H

#include "text/read/gwr_output.h"

struct gwr_nodes;

struct gwr_node {
    uint64_t id, creator;
    struct recorded_node *node;    /* its reader_data points back here, until it is destroyed */
    char *name;                    /* gwr's, which need not be unique */
    uint64_t last_naming;          /* the number of the record that made it, or gave it an alternative name */
    uint64_t monitor_count;        /* of an entity */
    struct recorded_node *monitor; /* that takes the values with an entity's id */
    struct recorded_node *capacity; /* the monitor that shows one in gwr's own units, or NULL */
    uint64_t anonymous;             /* enters that stand for no object */
    uint64_t inside;                /* enters of any kind that have not been undone */
    bool is_kept;                   /* past its teardown, for the sake of a child */
    uint64_t window_start;          /* of a monitor: its creation, or its last value */
};

struct gwr_nodes *gwr_nodes_new(struct gwr_output *output);
void gwr_nodes_free(struct gwr_nodes *nodes);

/* NULL, with no failure, if there is none. */
struct gwr_node *gwr_node_find(const struct gwr_nodes *nodes, uint64_t id);
/* If there is none, it makes one of that kind. */
struct gwr_node *gwr_node_need(struct gwr_nodes *nodes, uint64_t id, simtrack_node_kind kind);
/* The entity with this id, or the one that holds this lane or monitor. */
struct gwr_node *gwr_entity(struct gwr_nodes *nodes, uint64_t id);
/* A monitor that gwr has no id for. */
struct recorded_node *gwr_extra_monitor(struct gwr_nodes *nodes, const struct gwr_node *entity,
                                        const char *name, const char *unit);
void gwr_node_destroy(struct gwr_nodes *nodes, struct gwr_node *node);

void gwr_read_node(struct gwr_nodes *nodes, const struct gwr_record *record);
void gwr_read_group(struct gwr_nodes *nodes, const struct gwr_record *record);
void gwr_read_teardown(struct gwr_nodes *nodes, const struct gwr_record *record);

#endif
