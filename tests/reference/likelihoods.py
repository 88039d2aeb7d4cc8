"""Likelihoods in mpmath, each up to a factor that is free of the parameter."""

from dataclasses import dataclass

import mpmath as mp
from draws import Row
from mpmath import mpf
from quadrature import Feature, LogDensity


@dataclass(frozen=True)
class Likelihood:
    columns: Row
    log: LogDensity
    peak: Feature
    lo: mpf = -mp.inf
    hi: mpf = mp.inf


def log_student_kernel(z: mpf, df: mpf) -> mpf:
    return -(df + 1) / 2 * mp.log(1 + z * z / df)


def binomial(successes: int, trials: int) -> Likelihood:
    def log(rate: mpf) -> mpf:
        return sum((count * mp.log(p) for count, p in ((successes, rate), (trials - successes, 1 - rate)) if count), mpf(0))

    centre = (mpf(successes) + 0.5) / (trials + 1)
    peak = centre, mp.sqrt(centre * (1 - centre) / (trials + 1))
    return Likelihood({"test": "binomial", "successes": successes, "trials": trials}, log, peak, mpf(0), mpf(1))


def normal(estimate: float, se: float, df: float | None = None) -> Likelihood:
    def log(effect: mpf) -> mpf:
        z = (estimate - effect) / se
        return -z * z / 2 if df is None else log_student_kernel(z, mpf(df))

    return Likelihood({"test": "normal", "estimate": estimate, "se": se, "df": df}, log, (mpf(estimate), mpf(se)))


def t_design(n: int, n2: int | None) -> tuple[mpf, mpf]:
    """Degrees of freedom, and the noncentrality per unit of standardised effect."""
    return (mpf(n - 1), mp.sqrt(n)) if n2 is None else (mpf(n + n2 - 2), mp.sqrt(mpf(n) * n2 / (n + n2)))


def log_noncentral_t(t: mpf, df: mpf, shift: mpf) -> mpf:
    """ln of the integral of s^df exp(-df s^2 / 2 - (t s - shift)^2 / 2) over the sample's standard deviation s.

    The trapezoid rule in ln s converges geometrically. Its step is at most 0.6 widths of the peak, and at most 0.08
    because the integrand decays only within pi/4 of the real axis; either limit leaves an error near exp(-55).
    """
    half_spread, pull, power = (df + t * t) / 2, t * shift, df + 1
    mode = (pull + mp.sqrt(pull**2 + 8 * half_spread * power)) / (4 * half_spread)
    step = 1 / mp.sqrt((power + 2 * half_spread * mode**2) / 0.6**2 + 1 / 0.08**2)
    top, total = mode * (pull - half_spread * mode), mpf(1)
    for direction in (-step, step):
        s, ratio, rise, offset, exponent = mode, mp.exp(direction), power * direction, -top, mpf(0)
        while exponent > -50:
            s, offset = s * ratio, offset + rise
            exponent = offset + s * (pull - half_spread * s)
            total += mp.exp(exponent)
    return mp.log(total * step) + power * mp.log(mode) + top - shift**2 / 2


def ttest(t: float, n: int, n2: int | None = None) -> Likelihood:
    df, root_size = t_design(n, n2)
    peak = t / root_size, mp.sqrt(1 + t * t / (2 * df)) / root_size
    return Likelihood(
        {"test": "ttest", "t": t, "n": n, "n2": n2}, lambda effect: log_noncentral_t(mpf(t), df, effect * root_size), peak
    )


def log_pearson(r: mpf, n: int, rho: mpf) -> mpf:
    """The factors of Hotelling's form of the density of r that involve rho."""
    c, z = mpf(n) - 0.5, (1 + rho * r) / 2
    # For large c the plain series is short at any z, whereas mpmath's transformation near z = 1 cancels badly.
    series = mp.hyp2f1(0.5, 0.5, c, z) if n < 100 else mp.mp.hypsum(2, 1, "RRR", [mpf(0.5), mpf(0.5), c], z)
    return (n - 1) * mp.log(1 - rho * rho) / 2 - (c - 1) * mp.log(1 - rho * r) + mp.log(series)


def correlation(r: float, n: int) -> Likelihood:
    peak = mpf(r), (1 - mpf(r) ** 2) / mp.sqrt(n)
    return Likelihood({"test": "correlation", "r": r, "n": n}, lambda rho: log_pearson(mpf(r), n, rho), peak, mpf(-1), mpf(1))
