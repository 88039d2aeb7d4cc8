/* A lot, hours on test or a line, on a PC. Compile with -DLOT, -DEVENTS or -DLINE beside a plan.h of
 * that kind. It reads a heading and then rows of "size,failures", and prints where the test stops. */

#include <inttypes.h>
#include <stdio.h>

#include "plan.h"

int main(void) {
    static const char *const NAMES[] = {
        "undecided", "accept", "reject", "h0", "h1", "undecided", "fault", "alarm",
    };
#ifdef LINE
    DecibanLine line = {0};
#else
    DecibanMonitor monitor;
    if (deciban_start(&monitor, &PLAN_CHART) != DECIBAN_OK) return 1;
#endif
    DecibanVerdict verdict = DECIBAN_CONTINUE;
    uint64_t size, failures, all_sizes = 0, all_failures = 0;
    if (scanf("%*s") == EOF) return 1;
    while (verdict == DECIBAN_CONTINUE && scanf("%" SCNu64 ",%" SCNu64, &size, &failures) == 2) {
#if defined LINE
        verdict = deciban_watch(&line, &PLAN_LINE, failures > 0);
#elif defined EVENTS
        verdict = deciban_expose(&monitor, size * PLAN_TICKS_PER_UNIT, failures);
#else
        verdict = deciban_observe(&monitor, failures > 0);
#endif
        all_sizes += size;
        all_failures += failures;
    }
    printf("%s %" PRIu64 " %" PRIu64 "\n", NAMES[verdict], all_sizes, all_failures);
    return 0;
}
