/* Reads packed Cap'n Proto messages, as far as gwr's need it: structs and texts. What is wrong is reported as
 * damage to the input, and reads as zero or as an empty text. */
#ifndef TEXT_CAPNP_H
#define TEXT_CAPNP_H

#include "text/read/input.h"

struct capnp;

/* It lasts until the next message. Places are words, from the message's start. */
struct capnp_struct {
    struct capnp *reader;
    uint32_t segment, start, data_words, pointer_count;
};

struct capnp *capnp_new(struct text_input *input);
void capnp_free(struct capnp *reader);
/* Reads a message, and sets the input's place to its first byte. False at the end, or after damage. A file
 * that ends inside a message is noted as an unfinished run. */
bool capnp_next(struct capnp *reader, struct capnp_struct *root);

/* A field that lies past the struct's size is zero, or empty. */
uint64_t capnp_word(struct capnp_struct from, uint32_t index);
struct capnp_struct capnp_child(struct capnp_struct from, uint32_t index);
const char *capnp_text(struct capnp_struct from, uint32_t index);

#endif
