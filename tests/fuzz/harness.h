/* What the fuzzers do with an input. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Converts the input with every backend. Aborts unless the text and the trace that come out can be read. */
void convert_and_check(const uint8_t *bytes, size_t size);

#endif
