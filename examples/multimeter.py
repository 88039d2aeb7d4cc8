"""Measures units with a multimeter until the lot has a verdict, and saves the record and the report.

usage: multimeter.py LOT [RESOURCE]

Without a VISA resource, pyvisa-sim stands in for the meter.
"""

import sys
from pathlib import Path
from typing import Any

import deciban
import pyvisa


def open_meter(resource: str | None) -> Any:
    library = "" if resource else f"{Path(__file__).with_suffix('.yaml')}@sim"
    manager = pyvisa.ResourceManager(library)
    return manager.open_resource(resource or "ASRL1::INSTR", read_termination="\n", write_termination="\n")


def main(lot: str, resource: str | None = None) -> int:
    plan = deciban.plan(aql="1%", rql="5%", max_invalid=2)
    with open_meter(resource) as meter:
        note = {"meter": meter.query("*IDN?")}
        with plan.start(lot=lot, within="3.2V,3.4V", record=f"{lot}.jsonl", note=note) as run:
            # A real bench would load the next unit before each reading.
            while run.observe(value=meter.query("MEAS:VOLT:DC?")) is None:
                pass
    print(run)
    run.report(f"{lot}.html")
    return 0 if run.verdict == "accept" else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
