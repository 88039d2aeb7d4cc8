/* A test station in C for the micro:bit under QEMU. plan.h comes from `deciban plan --c`.
 *
 * It reads a line "pass" or "fail" for each unit from the host's file `log`, and prints the
 * verdict, n, the failures and the bits of ln BF10. */

#include "deciban.h"
#include "plan.h"

enum { OPEN = 0x01, WRITE = 0x04, READ = 0x06, EXIT = 0x18, FINISHED = 0x20026, CRASHED = 0x20023 };

static uintptr_t semihost(uintptr_t operation, const void *argument) {
    register uintptr_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

static void print_hex(uint64_t value) {
    char text[18];
    text[16] = ' ', text[17] = 0;
    for (int digit = 15; digit >= 0; digit--, value >>= 4) text[digit] = "0123456789abcdef"[value & 15];
    semihost(WRITE, text);
}

static bool inspect(void) {
    DecibanMonitor monitor;
    if (deciban_start(&monitor, &PLAN_CHART) != DECIBAN_OK) return false;

    char line[5];
    uintptr_t request[] = {semihost(OPEN, (uintptr_t[]){(uintptr_t)"log", 0, 3}), (uintptr_t)line, sizeof line};
    DecibanVerdict verdict = DECIBAN_CONTINUE;
    while (verdict == DECIBAN_CONTINUE && semihost(READ, request) == 0)
        verdict = deciban_observe(&monitor, line[0] != 'p');

    uint64_t n = deciban_n(&monitor), failures = deciban_failures(&monitor);
    union { double value; uint64_t bits; } ln_bf10;
    if (deciban_binomial(failures, n, &PLAN_H0, &PLAN_H1, &ln_bf10.value) != DECIBAN_OK) return false;
    print_hex(verdict);
    print_hex(n);
    print_hex(failures);
    print_hex(ln_bf10.bits);
    return true;
}

/* Neither this file nor the library has static variables, so there is no memory to set up. */
void reset(void) { semihost(EXIT, (void *)(inspect() ? FINISHED : CRASHED)); }

extern char stack_top;
__attribute__((section(".vectors"), used)) static const struct { void *stack; void (*reset)(void); } vectors = {&stack_top, reset};
