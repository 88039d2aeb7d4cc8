/* GSL's side of benchmarks/peers. Reads the inputs, and prints a name, microseconds and the mean ln BF10. */

#include <gsl/gsl_errno.h>
#include <gsl/gsl_integration.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

enum { MOST_INPUTS = 10000, PANELS = 1000, ROUNDS = 30 };

struct test {
    double t, n;
};

static gsl_integration_workspace *workspace;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e6 * time.tv_sec + 1e-3 * time.tv_nsec;
}

/* The JZS Bayes factor over the variance g of the normal within the Cauchy (Rouder et al. 2009). */
static double jzs(double g, void *data) {
    const struct test *test = data;
    double df = test->n - 1, inflation = 1 + 0.5 * test->n * g, t2 = test->t * test->t;
    double fit = 0.5 * test->n * log((df + t2) / (df + t2 / inflation));
    return exp(fit - 0.5 / g) / sqrt(2 * M_PI * inflation * g * g * g);
}

int main(void) {
    static struct test tests[MOST_INPUTS];
    int count = 0;
    while (count < MOST_INPUTS && scanf("%lf %lf %*f %*f", &tests[count].t, &tests[count].n) == 2) count++;
    gsl_set_error_handler_off();
    workspace = gsl_integration_workspace_alloc(PANELS);

    double best = INFINITY, sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now(), value, error;
        sum = 0;
        for (int i = 0; i < count; i++) {
            gsl_function f = {jzs, &tests[i]};
            gsl_integration_qagiu(&f, 0, 0, 1e-10, PANELS, workspace, &value, &error);
            sum += log(value);
        }
        best = fmin(best, (now() - start) / count);
    }
    printf("ttest %g %.15g\n", best, sum / count);
}
