# The reference study in deciban and in BayesFactor. Run it through benchmarks/simulation.

suppressMessages(library(BayesFactor))

arguments <- commandArgs(trailingOnly = TRUE)
program <- arguments[1]
r_replicates <- as.integer(arguments[2])

replicates <- 1000
grid <- list(n = seq(20, 200, 20), r = c(0.1, 0.3, 0.5, 0.7, 0.9), sd2 = c(11, 13, 15), sd1 = 15)
study <- c(
  "simulate", "variances", "--classic", "--csv", "--replicates", replicates,
  rbind(paste0("--", names(grid)), sapply(grid, paste, collapse = ","))
)

seconds <- function(work) system.time(work, gcFirst = FALSE)[["elapsed"]]

# The whole command, from the start of its process to the end of its output.
time_deciban <- function(threads) {
  run <- function() stopifnot(system2(program, c(study, "--threads", threads), stdout = FALSE) == 0)
  median(replicate(11, seconds(run())))
}

ln_bf10_in_r <- function(n, r, sd1, sd2) {
  x <- rnorm(n)
  y <- sd2 * (r * x + sqrt(1 - r^2) * rnorm(n))
  correlationBF(sd1 * x + y, sd1 * x - y)@bayesFactor$bf
}

conditions <- read.csv(text = system2(program, study, stdout = TRUE))
set.seed(1)
r_part <- seconds(
  in_r <- with(conditions, mapply(
    function(...) vapply(seq_len(r_replicates), function(i) ln_bf10_in_r(...), 0), n, r, sd1, sd2
  ))
)
r_whole <- r_part * replicates / r_replicates

cat(sprintf(
  "R BayesFactor %s: %.2f s for %d of %d Bayes factors, so %.0f s for all\n",
  packageVersion("BayesFactor"), r_part, length(in_r), replicates * nrow(conditions), r_whole
))
for (threads in unique(c(1, parallel::detectCores()))) {
  taken <- time_deciban(threads)
  cat(sprintf("deciban, %d thread(s): %.3f s, %.0f times faster\n", threads, taken, r_whole / taken))
}

below_median <- mean(in_r < rep(conditions$ln_bf10_q50, each = r_replicates))
cat(sprintf("%.1f%% of R's Bayes factors lie below deciban's medians\n", 100 * below_median))
if (abs(below_median - 0.5) > 4 * sqrt(0.25 / length(in_r) + 0.25 / replicates)) {
  stop("the two simulations disagree")
}
