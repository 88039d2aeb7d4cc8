/* The Bayes factor of an acceptance plan from C, to measure its flash. It is never run. */

#include "deciban.h"

void reset(void) {
    volatile uint64_t failures = 0, n = 0;
    volatile double aql = 0.01, rql = 0.05;
    double ln_bf10;
    for (;;) deciban_between_rates(failures, n, aql, rql, &ln_bf10);
}

extern char stack_top;
__attribute__((section(".vectors"), used)) static const struct { void *stack; void (*reset)(void); } vectors = {&stack_top, reset};
