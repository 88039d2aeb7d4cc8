"""Times deciban beside GSL, pingouin and R on the same fresh inputs, and prints two tables.

usage: peers.py DECIBAN GSL_PROGRAM SEED        (benchmarks/peers builds these and calls it)
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pingouin
from scipy import integrate, special

Input = tuple[float, int, float, int]


class Timing(NamedTuple):
    microseconds: float
    figure: float  # the mean ln BF10


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def draw(rng: random.Random) -> Input:
    t, n = round(rng.uniform(0.1, 5), 4), rng.randint(10, 200)
    r = round(t / math.sqrt(t * t + n), 4)
    return t, n, r, round(n * (1 + r) / 2)


def timings(command: list[str], inputs: Path) -> dict[str, Timing]:
    with inputs.open() as stdin:
        output = subprocess.check_output(command, stdin=stdin, text=True)
    return {name: Timing(float(micros), float(figure)) for name, micros, figure in map(str.split, output.splitlines())}


def criterion_timings(inputs: Path, count: int) -> dict[str, Timing]:
    """The best of criterion's samples, as every peer is given its best round."""
    home = inputs.parent / "criterion"
    bench = "cargo bench --quiet --locked --package deciban --features simd --bench beside_peers"
    command = [*bench.split(), "--", "--warm-up-time=0.3", "--measurement-time=1"]
    environment = {**os.environ, "DECIBAN_INPUTS": str(inputs), "CRITERION_HOME": str(home)}
    lines = subprocess.check_output(command, text=True, env=environment).splitlines()

    def microseconds(name: str) -> float:
        samples = json.loads((home / name / "new" / "sample.json").read_text())
        return min(ns / iterations for ns, iterations in zip(samples["times"], samples["iters"], strict=True)) / count / 1e3

    results = (line.split()[1:] for line in lines if line.startswith("result "))
    return {name: Timing(microseconds(name), float(figure)) for name, figure in results}


def timed(inputs: list[Input], work: Callable[[float, int, float, int], float]) -> Timing:
    def once() -> Timing:
        start = time.perf_counter()
        results = [work(*row) for row in inputs]
        return Timing(1e6 * (time.perf_counter() - start) / len(inputs), sum(map(math.log, results)) / len(inputs))

    return min(once() for _ in range(3))


def time_pingouin(inputs: list[Input]) -> dict[str, Timing]:
    return {
        "ttest": timed(inputs, lambda t, n, r, k: pingouin.bayesfactor_ttest(t, n, r=math.sqrt(0.5))),
        "correlation": timed(inputs, lambda t, n, r, k: pingouin.bayesfactor_pearson(r, n, kappa=1 / 3)),
        "binomial": timed(inputs, lambda t, n, r, k: pingouin.bayesfactor_binom(k, n)),
    }


def two_proportions(first: int, second: int, n: int) -> float:
    """No package has this Bayes factor, so this is the plain way to get it from NumPy and SciPy."""
    total = first + second
    counts = np.arange(max(0, total - n), min(n, total) + 1)
    ways = -special.gammaln(np.array([counts, n - counts, total - counts, n - total + counts]) + 1).sum(axis=0)
    ways -= ways.max()

    def likelihood(theta: float) -> float:
        weights = ways + (counts - first) * theta
        return math.exp(-weights.max()) / np.exp(weights - weights.max()).sum()

    cells = np.array([first, n - first, second, n - second]) + 0.5
    centre, reach = math.log(cells[0] * cells[3] / (cells[1] * cells[2])), 10 * math.sqrt((1 / cells).sum())
    area, _ = integrate.quad(
        lambda x: likelihood(x) * math.exp(-x * x / 2), centre - reach, centre + reach, epsabs=0, epsrel=1e-10
    )
    return area / math.sqrt(2 * math.pi) / likelihood(0)


def print_library(ours: dict[str, Timing], peers: dict[str, dict[str, Timing]]) -> None:
    print("| Work | deciban, µs | Peers, µs | Lead over the fastest |\n|---|---|---|---|")
    for name, own in ours.items():
        if name == "log-gammas":
            continue
        rivals = {peer: found[name] for peer, found in peers.items() if name in found}
        if any(abs(rival.figure - own.figure) > 1e-3 for rival in rivals.values()):
            sys.exit(f"error: the programs disagree on {name}: {own}, {rivals}")
        listed = "; ".join(f"{peer} {rival.microseconds:.3g}" for peer, rival in rivals.items())
        lead = f"{min(rival.microseconds for rival in rivals.values()) / own.microseconds:.3g}x" if rivals else ""
        print(f"| {name} | {own.microseconds:.3g} | {listed} | {lead} |")


def usage(command: list[str], rounds: int, threads: int = 1) -> Usage:
    """GNU time, not this process, is the parent, so that the peak memory is the program's own."""

    def once() -> Usage:
        start, before = time.perf_counter(), os.times()
        finished = subprocess.run(
            ["time", "--quiet", "--format=%M", *command],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env={**os.environ, "RAYON_NUM_THREADS": str(threads)},
            check=False,
        )
        seconds, after = time.perf_counter() - start, os.times()
        if finished.returncode not in (0, 11):
            sys.exit(f"error: {command}: {finished.stderr.decode()}")
        cpu_seconds = after.children_user + after.children_system - before.children_user - before.children_system
        return Usage(seconds, max(cpu_seconds, 0.0), int(finished.stderr.split()[-1]) / 1000)

    return min(once() for _ in range(rounds))


def print_commands(deciban: str, folder: Path, rng: random.Random) -> None:
    tests = "".join(f"ttest,{t},{n}\n" for t, n, _, _ in (draw(rng) for _ in range(1_000_000)))
    (folder / "1e6.csv").write_text("test,t,n\n" + tests)
    (folder / "1e7.csv").write_text("test,t,n\n" + tests * 10)
    (folder / "1e7.log").write_text("pass\n" * 10_000_000)
    (folder / "1e8.log").write_text("pass\n" * 100_000_000)
    (folder / "named.log").write_text("serial,result\n" + "".join(f"SN{n:07},pass\n" for n in range(1_000_000)))
    rows = (
        f"{n // 3600 % 24}:{n // 60 % 60}:{n % 60},SN{n:07},Kim,{n % 4},T{n // 50},3.3{n % 97},pass\n" for n in range(1_000_000)
    )
    (folder / "wide.log").write_text("time,serial,operator,site,tray,vout,result\n" + "".join(rows))
    (folder / "pairs.csv").write_text("x,y\n" + "".join(f"{rng.random():.6f},{rng.random():.6f}\n" for _ in range(1_000_000)))
    os.chdir(folder)
    print("\n| Command | Threads | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    for line, rounds, threads in [
        ("batch 1e6.csv", 3, 1),
        ("batch 1e6.csv", 3, 2),
        ("batch 1e7.csv", 1, 2),
        ("plan --aql 1e-12 --rql 5e-12 --output rare.toml", 3, 1),
        ("run rare.toml 1e7.log", 3, 1),
        ("run rare.toml 1e8.log", 1, 1),
        ("run rare.toml named.log", 3, 1),
        ("run rare.toml wide.log", 3, 1),
        ("correlation pairs.csv --x x --y y", 3, 1),
        ("ttest --t 2.1 --n 12 --side greater", 20, 1),
        ("plan --aql 10% --rql 20%", 3, 1),
        ("plan --aql 1% --rql 1.2%", 3, 1),
        ("plan --h0 0.5 --max-n 4000", 3, 1),
    ]:
        used = usage([deciban, *line.split()], rounds, threads)
        print(f"| `{line}` | {threads} | {used.seconds:.3f} | {used.cpu_seconds:.2f} | {used.megabytes:.0f} |")


def main(deciban: str, gsl: str, seed: str) -> None:
    rng = random.Random(int(seed))
    inputs = [draw(rng) for _ in range(300)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "inputs")
        path.write_text("".join(" ".join(map(str, row)) + "\n" for row in inputs))
        ours = criterion_timings(path, len(inputs))
        peers = {
            "GSL": timings([gsl], path),
            "pingouin": time_pingouin(inputs),
            "SciPy": {"proportions": timed(inputs, lambda t, n, r, k: two_proportions(n + 3 * k, 5 * n // 2, 5 * n))},
            "R": timings(["Rscript", "benchmarks/peers.R"], path),
            "three log-gammas": {"binomial": ours["log-gammas"]},
        }
        print_library(ours, peers)
        print_commands(deciban, Path(folder), rng)


if __name__ == "__main__":
    main(*sys.argv[1:])
