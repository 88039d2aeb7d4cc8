"""Writes one reference table to standard output, or nothing if any value cannot be confirmed.

usage: generate.py TABLE SEED COUNT > TABLE.csv        (COUNT scales the random part; edges and sweeps are fixed)
"""

import argparse
import csv
import sys

import classical
import effect_priors
import evidence
import proportions
import quantiles
import rate_priors
import special
from draws import Draw

TABLES = {
    "special": (special.COLUMNS, special.rows),
    "rate_priors": (evidence.COLUMNS, rate_priors.rows),
    "student_likelihood": (evidence.COLUMNS, effect_priors.student_rows),
    "other_priors": (evidence.COLUMNS, effect_priors.other_rows),
    "quantiles": (quantiles.COLUMNS, quantiles.rows),
    "classical": (classical.COLUMNS, classical.rows),
    "proportions": (proportions.COLUMNS, proportions.rows),
    "fisher": (proportions.FISHER_COLUMNS, proportions.fisher_rows),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a reference table as CSV.")
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int)
    arguments = parser.parse_args()
    columns, make_rows = TABLES[arguments.table]
    rows = list(make_rows(Draw(arguments.seed), arguments.count))
    writer = csv.DictWriter(sys.stdout, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
