/* deciban for C. Generated from firmware/c/src; see docs/library.md. */

#ifndef DECIBAN_H
#define DECIBAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// As `accept_up_to`: a plan without stated risks.
#define DECIBAN_WEIGHS_EVIDENCE -1

// As `accept_up_to`: an acceptance plan that takes counts of any size.
#define DECIBAN_THRESHOLDS_ONLY -2

// `DECIBAN_OK`, or why a call was refused.
typedef uint8_t DecibanStatus;

// How a hypothesis spreads its belief.
typedef uint8_t DecibanFamily;

// Which values a hypothesis allows.
typedef uint8_t DecibanRegion;

// A claim about a rate. Fields that are left zero mean no restriction.
typedef struct {
  DecibanFamily family;
  double parameters[3];
  DecibanRegion region;
  double lower;
  double upper;
} DecibanHypothesis;

// `DECIBAN_CONTINUE`, or why a test stopped.
typedef uint8_t DecibanVerdict;

// A line that is being watched. Zero it to start, and save it after every failure.
//
// To go on after an alarm, zero `level` and `recent_passes`.
typedef struct {
  // The results counted.
  uint64_t n;
  // The failures among them.
  uint64_t failures;
  // The cumulative sum. The alarm stands while it is at or above the plan's threshold.
  int64_t level;
  // The passes since the level was last zero.
  uint64_t recent_passes;
} DecibanLine;

// When to raise an alarm. `deciban plan --false-alarm-every N --c` writes one.
typedef struct {
  int64_t per_failure;
  int64_t per_pass;
  int64_t threshold;
} DecibanLinePlan;

// A test on measurements under way. Its fields are private.
//
// Start it, or zero it, before any other call. Zeroed, its verdict is `DECIBAN_FAULT`.
typedef struct {
  uint64_t state[18];
  uint32_t mark;
} DecibanMeasurementMonitor;

// The decisions at one n, in 4096ths of a standard deviation.
typedef struct {
  int32_t reject_below;
  int32_t accept_from;
  int32_t least_spread;
  int32_t most_spread;
} DecibanCutoffs;

// An array of the cutoffs for n = 1, 2 and so on.
typedef struct {
  const DecibanCutoffs *first;
  size_t count;
} DecibanCutoffTable;

// A plan on measurements. `deciban plan --distribution normal --c` writes one.
typedef struct {
  // `-DBL_MAX` if there is no lower limit.
  double lower;
  // `DBL_MAX` if there is no upper limit.
  double upper;
  // 0 if the standard deviation is not known.
  double sigma;
  double good;
  double bad;
  uint16_t centring;
  DecibanCutoffTable table;
} DecibanMeasurementPlan;

// A test under way. Its fields are private.
//
// Start it, or zero it, before any other call. Zeroed, its verdict is `DECIBAN_FAULT`.
typedef struct {
  uint64_t state[10];
  uint32_t mark;
  uint32_t is_started;
} DecibanMonitor;

// A straight border between two zones of a chart.
typedef struct {
  uint32_t row;
  DecibanVerdict before;
  DecibanVerdict beyond;
  int64_t start;
  int64_t slope;
} DecibanEdge;

// An array of edges.
typedef struct {
  const DecibanEdge *first;
  size_t count;
} DecibanEdges;

// The decisions of a plan. `deciban plan --c` writes one.
typedef struct {
  uint64_t min_n;
  uint64_t max_n;
  uint64_t batch;
  // The most failures accepted at `max_n`, `DECIBAN_WEIGHS_EVIDENCE` or `DECIBAN_THRESHOLDS_ONLY`.
  int64_t accept_up_to;
  int64_t unit;
  uint64_t rows;
  DecibanEdges edges;
} DecibanChart;

// The call succeeded.
#define DECIBAN_OK 0

// An argument is null, outside its domain, or a monitor that was not started.
#define DECIBAN_INVALID 1

// The input is too extreme for an accurate result.
#define DECIBAN_NO_CONVERGENCE 2

// The counts run past a point where the plan decides, and their order could change the decision.
#define DECIBAN_SPLITS_BATCH 3

// Parameters: the value.
#define DECIBAN_POINT 0

// Parameters: the shapes a and b.
#define DECIBAN_BETA 1

// Parameters: the lower and the upper end.
#define DECIBAN_UNIFORM 2

// Parameters: the mean and the standard deviation.
#define DECIBAN_NORMAL 3

// Parameters: location, scale and degrees of freedom. With one degree it is a Cauchy.
#define DECIBAN_STUDENT 4

// All.
#define DECIBAN_ANYWHERE 0

// Those from `lower` to `upper`.
#define DECIBAN_WITHIN 1

// All others.
#define DECIBAN_OUTSIDE 2

// No verdict yet: go on testing.
#define DECIBAN_CONTINUE 0

// An acceptance plan accepts the lot.
#define DECIBAN_ACCEPT 1

// An acceptance plan rejects the lot.
#define DECIBAN_REJECT 2

// A plan without stated risks has enough evidence for H0.
#define DECIBAN_H0 3

// A plan without stated risks has enough evidence for H1.
#define DECIBAN_H1 4

// A plan without a closing verdict reached its maximum n.
#define DECIBAN_UNDECIDED 5

// The test could not be carried through. This says nothing about the lot.
#define DECIBAN_FAULT 6

// The failure rate of a line that is being watched has risen.
#define DECIBAN_ALARM 7

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The natural logarithm of the Bayes factor for `h1` against `h0`. It is written only on success.
//
// A plan's hypotheses are about the failure rate, so pass its failures as `successes`.
DecibanStatus deciban_binomial(uint64_t successes,
                               uint64_t trials,
                               const DecibanHypothesis *h0,
                               const DecibanHypothesis *h1,
                               double *ln_bf10);

// The same for two rates, in a sixth of the flash. An acceptance plan's rates are
// `PLAN_H0.parameters[0]` and `PLAN_H1.parameters[0]`.
DecibanStatus deciban_between_rates(uint64_t successes,
                                    uint64_t trials,
                                    double h0,
                                    double h1,
                                    double *ln_bf10);

// Counts one result, unless the alarm stands. Returns `DECIBAN_CONTINUE` or `DECIBAN_ALARM`, or
// `DECIBAN_FAULT` for an unsound plan or state.
DecibanVerdict deciban_watch(DecibanLine *line, const DecibanLinePlan *plan, bool failed);

// Starts a test with no measurements, whatever the monitor held before.
//
// # Safety
//
// The plan's table must stay in place and unchanged while the monitor is used.
DecibanStatus deciban_start_measuring(DecibanMeasurementMonitor *monitor,
                                      const DecibanMeasurementPlan *plan);

// Counts one measurement and returns the verdict. The first verdict is final.
//
// A value that is no number, or is 1e37 or more in size, ends the test with `DECIBAN_FAULT`.
DecibanVerdict deciban_measure(DecibanMeasurementMonitor *monitor, double value);

// Starts a test with no results, whatever the monitor held before.
//
// # Safety
//
// The chart and its edges must stay in place and unchanged while the monitor is used.
DecibanStatus deciban_start(DecibanMonitor *monitor, const DecibanChart *chart);

// Takes up a test that had reached these counts and this verdict, as after a loss of power.
//
// Save all three after every failure and after the verdict. Passes that were not saved can only
// delay `DECIBAN_ACCEPT`. If the call is refused, the monitor's verdict is `DECIBAN_FAULT`.
//
// # Safety
//
// As for `deciban_start`, which need not be called first.
DecibanStatus deciban_resume(DecibanMonitor *monitor,
                             const DecibanChart *chart,
                             uint64_t n,
                             uint64_t failures,
                             DecibanVerdict verdict);

// Counts one result and returns the verdict. The first verdict is final.
DecibanVerdict deciban_observe(DecibanMonitor *monitor, bool failed);

// Counts results whose order is unknown. Read the verdict with `deciban_verdict`.
//
// If the order could change the decision, it counts nothing and returns `DECIBAN_SPLITS_BATCH`.
// That never happens with a plan from `--batch any`.
DecibanStatus deciban_record(DecibanMonitor *monitor, uint64_t passes, uint64_t failures);

// Counts `ticks` of exposure and the failures during them, under a plan for events, and decides at
// their end. The plan's header says how many ticks make one unit of exposure.
DecibanVerdict deciban_expose(DecibanMonitor *monitor, uint64_t ticks, uint64_t failures);

// The verdict so far.
DecibanVerdict deciban_verdict(const DecibanMonitor *monitor);

// The number of results counted.
uint64_t deciban_n(const DecibanMonitor *monitor);

// The number of failures among them.
uint64_t deciban_failures(const DecibanMonitor *monitor);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* DECIBAN_H */
