/* Hints for the hot paths. */
#ifndef BASE_HINTS_H
#define BASE_HINTS_H

/* Unlike GLib's, these reach each operand of && and ||, so that a fast path is laid out with no jump. */
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))

#define CACHE_LINE 64

/* On x86 the builtin fetches only for reading, unless the build names a processor. */
ALWAYS_INLINE void prefetch_to_write(const unsigned char *address)
{
#ifdef __x86_64__
    __asm__("prefetchw %0" : : "m"(*address));
#else
    __builtin_prefetch(address, 1);
#endif
}

#endif
