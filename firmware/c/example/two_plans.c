/* Two plans in one program, on a PC. The headers come from
 *
 *     deciban plan --aql 1% --rql 5% --c boards.h --name BOARDS
 *     deciban plan --aql 1e-9 --rql 5e-9 --batch any --c bits.h --name BITS
 *
 * It reads a line "PLAN PASSES FAILURES" for each count, where PLAN is 0 or 1, and prints the
 * status, the verdict, n and the failures. It keeps only what a board would keep through a loss of
 * power, and takes the test up again for every line. */

#include <inttypes.h>
#include <stdio.h>

#include "bits.h"
#include "boards.h"

int main(void) {
    const DecibanChart *charts[] = {&BOARDS_CHART, &BITS_CHART};
    struct Saved { uint64_t n, failures; DecibanVerdict verdict; } saved[2] = {0};

    unsigned plan;
    uint64_t passes, failures;
    while (scanf("%u %" SCNu64 " %" SCNu64, &plan, &passes, &failures) == 3 && plan < 2) {
        struct Saved *run = &saved[plan];
        DecibanMonitor monitor;
        if (deciban_resume(&monitor, charts[plan], run->n, run->failures, run->verdict) != DECIBAN_OK) return 1;
        DecibanStatus status = deciban_record(&monitor, passes, failures);
        *run = (struct Saved){deciban_n(&monitor), deciban_failures(&monitor), deciban_verdict(&monitor)};
        printf("%d %d %" PRIu64 " %" PRIu64 "\n", status, run->verdict, run->n, run->failures);
    }
    return 0;
}
