/* The streams of the case `acceptance`, through the C library on a micro:bit. firmware/bench counts
 * the instructions of each call of deciban_observe in QEMU's trace. */

#include "deciban.h"
#include "acceptance.h"

enum { SAMPLES = 5000, EXIT = 0x18, FINISHED = 0x20026 };

void reset(void) {
    static const uint32_t rates[] = {0.002 * UINT32_MAX, 0.01 * UINT32_MAX, 0.025 * UINT32_MAX, 0.05 * UINT32_MAX,
                                     0.2 * UINT32_MAX};
    uint32_t random = 0x2545f491;
    for (unsigned stream = 0; stream < sizeof rates / sizeof *rates; stream++) {
        DecibanMonitor monitor;
        deciban_start(&monitor, &PLAN_CHART);
        for (int sample = 0; sample < SAMPLES; sample++) {
            random = random * 1664525 + 1013904223;
            if (deciban_observe(&monitor, random < rates[stream])) deciban_start(&monitor, &PLAN_CHART);
        }
    }
    register uintptr_t operation __asm__("r0") = EXIT, reason __asm__("r1") = FINISHED;
    __asm__ volatile("bkpt 0xab" : : "r"(operation), "r"(reason));
}

extern char stack_top;
__attribute__((section(".vectors"), used)) static const struct { void *stack; void (*reset)(void); } vectors = {&stack_top, reset};
