/* Finds the scopes and signals that a map names. A name is looked for in a scope, and then further up. */
#ifndef VCD_LOOKUP_H
#define VCD_LOOKUP_H

#include "vcd/port.h"

const struct vcd_scope *vcd_find_scope(const struct vcd_header *header, const struct vcd_scope *beside,
                                       const char *name);
const struct vcd_variable *vcd_find_variable(const struct vcd_header *header, const struct vcd_scope *beside,
                                             const char *name);
/* The innermost scope that a dotted name starts with. `*rest` is what follows that. */
const struct vcd_scope *vcd_scope_around(const struct vcd_header *header, const char *name,
                                         const char **rest);
/* "data", "data[7:4]", "!full", or "write&!full". NULL on an error. */
struct vcd_term *vcd_parse_term(const struct vcd_header *header, const struct vcd_scope *beside,
                                const char *text, GError **error);

#endif
