/* Fuzzes whichever reader its seeds lead to. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    convert_and_check(bytes, size);
    return 0;
}
