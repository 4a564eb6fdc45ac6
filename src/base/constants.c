#include "base/constants.h"

#include <glib.h>
#include <link.h>

/* The program comes first, and has no name. */
static int note_program(struct dl_phdr_info *program, G_GNUC_UNUSED size_t size, void *data)
{
    struct constants *constants = data;
    unsigned count = 0;
    for (unsigned i = program->dlpi_phnum; !*program->dlpi_name && i-- && count < MAX_CONSTANT_RANGES;) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || (segment->p_flags & PF_W))
            continue;
        constants->ranges[count].start = program->dlpi_addr + segment->p_vaddr;
        constants->ranges[count++].size = segment->p_memsz;
    }
    return true;
}

struct constants constants_find(void)
{
    struct constants constants = {0};
    dl_iterate_phdr(note_program, &constants);
    return constants;
}
