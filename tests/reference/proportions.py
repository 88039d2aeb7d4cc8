"""proportions.csv and fisher.csv: two proportions, by Bayes factors and by Fisher's exact test."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import mpmath as mp
from draws import DENSITIES, Draw, Row, beta, density, outside, point, short, within
from evidence import Case, bayes_factors
from likelihoods import Likelihood
from mpmath import mpf
from quadrature import confirm, solve

COUNTS = ["test", "successes", "trials", "successes2", "trials2"]
COLUMNS = [*COUNTS, "h0", "h1", "expected_ln_bf10"]
FISHER_COLUMNS = [*COUNTS, "null", "tail", "level", "p_value", "lower", "upper"]

SHORT_SUPPORT = 400  # up to this many tables, all of them are summed
FAR = 150  # beyond this log odds ratio, the most extreme table has all but 1e-35 of the weight
DEFAULT = density("normal", 0.0, 1.0)


@dataclass(frozen=True)
class Table:
    k1: int
    n1: int
    k2: int
    n2: int

    @property
    def columns(self) -> Row:
        return dict(zip(COUNTS, ("proportions", self.k1, self.n1, self.k2, self.n2)))

    @property
    def total(self) -> int:
        return self.k1 + self.k2

    @property
    def support(self) -> range:
        return range(max(0, self.total - self.n2), min(self.n1, self.total) + 1)

    @property
    def peak(self) -> tuple[mpf, mpf]:
        a, b, c, d = (mpf(cell) + 0.5 for cell in (self.k1, self.n1 - self.k1, self.k2, self.n2 - self.k2))
        return mp.log(a * d / (b * c)), mp.sqrt(1 / a + 1 / b + 1 / c + 1 / d)

    @cache  # noqa: B019 (the tables live as long as the program)
    def log_ways(self, k: int) -> mpf:
        return mp.log(mp.binomial(self.n1, k) * mp.binomial(self.n2, self.total - k))

    @cached_property
    def ways(self) -> list[mpf]:
        return [mpf(math.comb(self.n1, k) * math.comb(self.n2, self.total - k)) for k in reversed(self.support)]

    def log_probability(self, k: int, theta: mpf) -> mpf:
        if abs(theta) > FAR:
            end = self.support[-1 if theta > 0 else 0]
            return self.log_ways(k) - self.log_ways(end) + (k - end) * theta
        if len(self.support) <= SHORT_SUPPORT:
            return self.log_ways(k) + (k - self.support[0]) * theta - mp.log(mp.polyval(self.ways, mp.exp(theta)))
        return self.log_ways(k) + k * theta - self.log_coefficient(mp.exp(theta))

    def log_coefficient(self, ratio: mpf) -> mpf:
        """ln of the coefficient of z^total in (1 + ratio z)^n1 (1 + z)^n2, by Cauchy's integral through the saddle."""
        n1, n2, m = self.n1, self.n2, self.total
        a, b = ratio * (n1 + n2 - m), ratio * (n1 - m) + (n2 - m)
        root = mp.sqrt(b * b + 4 * a * m)
        radius = 2 * m / (b + root) if b > 0 else (root - b) / (2 * a)
        p1, p2 = ratio * radius / (1 + ratio * radius), radius / (1 + radius)
        nodes = 2 * int(6 * mp.sqrt(n1 * p1 * (1 - p1) + n2 * p2 * (1 - p2))) + 31
        total = mpf(1)
        for j in range(1, nodes // 2 + 1):
            angle = 2 * mp.pi * j / nodes
            turn = mp.expj(angle) - 1
            term = mp.exp(n1 * mp.log(1 + p1 * turn) + n2 * mp.log(1 + p2 * turn) - 1j * m * angle)
            total += 2 * term.real
            if abs(term) < 1e-25:
                break
        return n1 * mp.log(1 + ratio * radius) + n2 * mp.log(1 + radius) - m * mp.log(radius) + mp.log(total / nodes)

    def likelihood(self) -> Likelihood:
        return Likelihood(self.columns, cache(lambda theta: self.log_probability(self.k1, theta)), self.peak)

    def tail(self, k: int, direction: int, theta: mpf) -> mpf:
        """The probability of k and all counts beyond it in one direction, term by term."""
        ratio, term, total = mp.exp(direction * theta), mp.exp(self.log_probability(k, theta)), mpf(0)
        while term > 1e-22 * total:
            total += term
            a, b, c, d = k, self.n1 - k, self.total - k, self.n2 - self.total + k
            term = term * ratio * (b * c) / ((a + 1) * (d + 1)) if direction > 0 else term * ratio * (a * d) / ((b + 1) * (c + 1))
            k += direction
        return total


def edges() -> Iterator[Case]:
    tables = [(12, 200, 3, 200), (0, 1, 1, 1), (0, 50, 9, 50), (40, 40, 0, 40), (1000, 1000, 0, 1000), (500, 1000, 460, 1000)]
    tables += [(3, 10**12, 15, 10**12), (0, 10**12, 7, 10**6), (10**15 - 2, 10**15, 10**15 - 11, 10**15)]
    # Cells on both sides of 1600, and counts at which log-gammas cancel.
    tables += [(1590, 4000, 1610, 4000), (1700, 10**12, 1560, 10**12), (300_001_000_001, 10**12, 300_000_000_000, 10**12)]
    tables += [(5 * 10**14 + 60_000_001, 10**15, 5 * 10**14, 10**15), (9 * 10**8, 10**9, 10**8, 10**9)]
    for counts in tables:
        data = Table(*counts).likelihood()
        yield data, point(0.0), DEFAULT
        yield data, point(0.0), within(DEFAULT, 0.0, math.inf)
    for counts in ((12, 200, 3, 200), (0, 50, 9, 50)):
        data = Table(*counts).likelihood()
        for family in DENSITIES[1:]:
            yield data, point(0.0), density(family, 0.0, 2.0)
        yield data, point(0.0), beta(2.0, 3.0)
        yield data, point(-300.0), point(1.5)
        yield data, within(DEFAULT, -0.1, 0.1), outside(DEFAULT, -0.1, 0.1)
    yield Table(10**8, 10**9, 9 * 10**8, 10**9).likelihood(), point(0.0), within(DEFAULT, 0.0, math.inf)
    yield Table(0, 10**12, 10**6, 10**12).likelihood(), point(0.0), density("cauchy", 0.0, 1.0)


def random_table(draw: Draw, most_trials: float, most_successes: float) -> Table:
    n1 = draw.count(5, most_trials)
    n2 = draw.choice([n1, draw.count(max(2, n1 / 30), min(30 * n1, most_trials))])
    rate = min(0.6, draw.magnitude(1, min(n1, most_successes)) / max(n1, n2))
    k1, k2 = (draw.successes(n, rate, draw.gauss(0, 2)) for n in (n1, n2))
    table = Table(n1 - k1, n1, n2 - k2, n2) if draw.random() < 0.3 else Table(k1, n1, k2, n2)
    return table if len(table.support) > 1 else random_table(draw, most_trials, most_successes)


def random_case(draw: Draw, extreme: bool) -> Case:
    table = random_table(draw, 1e15, draw.choice([300, 1e15])) if extreme else random_table(draw, 1000, 1000)
    centre = draw.choice([0.0, 0.0, short(draw.gauss(0, 1), 2)])
    scale = draw.magnitude(1e-4, 100) if extreme else draw.magnitude(0.2, 3)
    margin = scale * draw.uniform(0.05, 0.8)
    return table.likelihood(), *draw.pair(0.0, draw.density(centre, scale), centre, margin, -math.inf, math.inf)


def rows(draw: Draw, count: int) -> Iterator[Row]:
    yield from bayes_factors(edges())
    yield from bayes_factors(random_case(draw, index % 2 == 1) for index in range(count))


def two_sided(table: Table, theta: mpf) -> mpf:
    """Every count that is no more probable than the one observed, within R's allowance of 1e-7."""
    k, support = table.k1, table.support
    here = table.log_probability(k, theta)
    inward = 1 if k + 1 in support and table.log_probability(k + 1, theta) > here else -1
    usual, extreme = k, support[-1] + 1 if inward > 0 else support[0] - 1
    while abs(extreme - usual) > 1:
        middle = (usual + extreme) // 2
        usual, extreme = (usual, middle) if table.log_probability(middle, theta) <= here + 1e-7 else (middle, extreme)
    return table.tail(k, -inward, theta) + (table.tail(extreme, inward, theta) if extreme in support else 0)


def fisher(table: Table, null: float, tail: str, level: float) -> Row:
    k, theta, (centre, width) = table.k1, mpf(null), table.peak
    # Summed term by term, the probabilities have to add up to the total that another method gave.
    confirm(table.tail(k, -1, centre) + table.tail(k, 1, centre), 1 + mp.exp(table.log_probability(k, centre)))
    p_value = two_sided(table, theta) if tail == "both" else table.tail(k, 1 if tail == "greater" else -1, theta)

    def limit(direction: int) -> float:
        if k - direction not in table.support:
            return -direction * math.inf
        start = centre - 2 * direction * width
        return float(solve(lambda at: mp.log(table.tail(k, direction, at) / ((1 - mpf(level)) / 2)), start, width / 4))

    return dict(table.columns, null=null, tail=tail, level=level, p_value=float(p_value), lower=limit(1), upper=limit(-1))


def fisher_rows(draw: Draw, count: int) -> Iterator[Row]:
    for counts in ((12, 200, 3, 200), (3, 4, 1, 4), (0, 50, 9, 50), (40, 40, 0, 40), (5, 10, 5, 10), (3, 10**12, 15, 10**12)):
        for tail in ("both", "greater", "less"):
            yield fisher(Table(*counts), 0.0, tail, 0.95)
    # The sd of the first count is just above 2e4, where a tail becomes an integral.
    yield fisher(Table(820_100_000, 10**12, 820_000_000, 10**12), 0.0, "both", 0.95)
    for index in range(count):
        table = random_table(draw, 1e15, 1e6) if index % 2 else random_table(draw, 1000, 1000)
        null = draw.choice([0.0, short(float(table.peak[1]) * draw.gauss(0, 4), 2)])
        yield fisher(table, null, draw.choice(["both", "both", "greater", "less"]), draw.choice([0.9, 0.95, 0.999]))
