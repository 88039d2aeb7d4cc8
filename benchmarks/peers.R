# BayesFactor's side of benchmarks/peers. Reads the inputs, and prints a name, microseconds and the mean ln BF10.

suppressMessages(library(BayesFactor))
inputs <- read.table(file("stdin"), col.names = c("t", "n", "r", "k"))

report <- function(name, work) {
  all <- function() mean(suppressMessages(mapply(work, inputs$t, inputs$n, inputs$r)))
  seconds <- min(replicate(2, {
    start <- Sys.time()
    all()
    as.numeric(Sys.time() - start, units = "secs")
  }))
  cat(name, 1e6 * seconds / nrow(inputs), format(all(), digits = 15), "\n")
}

near_zero <- c(-0.1, 0.1)
report("ttest", function(t, n, r) ttest.tstat(t, n)$bf)
report("one-sided", function(t, n, r) ttest.tstat(t, n, nullInterval = c(0, Inf))$bf)
report("interval-null", function(t, n, r) {
  ttest.tstat(t, n, nullInterval = near_zero, complement = TRUE)$bf - ttest.tstat(t, n, nullInterval = near_zero)$bf
})
report("correlation", function(t, n, r) BayesFactor:::.bf10Exact(n, r, 1 / 3)$bf)
