/* What a dump declares before its first value: scopes, variables, and the nets that they name. */
#ifndef VCD_HEADER_H
#define VCD_HEADER_H

#include "vcd/words.h"

#define VCD_MAX_DEPTH 90 /* leaves room for a port's own entities */
#define VCD_MAX_VARIABLES 32000000U

/* One identifier code. Variables in several scopes may share it. */
struct vcd_net {
    uint32_t width;
    bool is_real, is_text;
    const char *code;
    GPtrArray *bits;       /* or NULL. It has no code, and is made of these nets, highest first */
    struct vcd_wire *wire; /* NULL unless it is watched */
};

struct vcd_variable {
    const char *name; /* without its range */
    struct vcd_scope *scope;
    struct vcd_net *net;
    int32_t lowest_index; /* of its least significant bit, as declared */
    bool is_ascending;    /* as [0:7] is */
    bool is_register;
};

struct vcd_scope {
    const char *name, *dotted; /* both "" for the root */
    struct vcd_scope *parent;
    unsigned depth;
    bool has_children;
    GPtrArray *variables;
};

struct vcd_header {
    GPtrArray *scopes;          /* the root first */
    GHashTable *scopes_by_name; /* dotted */
    GPtrArray *nets;
    struct vcd_net **by_short_code;
    GHashTable *by_long_code;
    GStringChunk *strings;
    size_t variable_count;
};

/* Also gives the recording its time unit. False after a refusal. */
bool vcd_header_read(struct vcd_header *header, struct vcd_words *words);
void vcd_header_clear(struct vcd_header *header);

#define VCD_SHORT_CODE 3
#define VCD_CODE_BASE 95

/* 0 unless it is short and printable. */
static inline size_t vcd_code_index(const char *code, size_t length)
{
    size_t index = 0;
    for (size_t i = 0; i < length; i++) {
        if (i == VCD_SHORT_CODE || (unsigned char)code[i] > '~')
            return 0;
        index = index * VCD_CODE_BASE + (size_t)(code[i] - ' ');
    }
    return index;
}

static inline struct vcd_net *vcd_net_of(const struct vcd_header *header, const char *code, size_t length)
{
    size_t index = vcd_code_index(code, length);
    return index ? header->by_short_code[index] : g_hash_table_lookup(header->by_long_code, code);
}

/* "[7:0]" gives 2, "[7]" 1, and anything else 0. */
int vcd_parse_range(const char *text, int32_t ends[2]);
bool vcd_scope_holds(const struct vcd_scope *outer, const struct vcd_scope *inner);
/* The `::` path of `name` in the scope, or with NULL of the scope itself; and the same with dots. */
char *vcd_path(const struct vcd_scope *scope, const char *name);
char *vcd_dotted(const struct vcd_scope *scope, const char *name);

#endif
