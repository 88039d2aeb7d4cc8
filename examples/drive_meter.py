"""Takes readings from an instrument until deciban has a verdict, and not one more.

usage: drive_meter.py PLAN N [OPTION...]      N is for the mock meter; the options are deciban's
"""

import json
import sys
from pathlib import Path
from subprocess import PIPE, Popen


def ask(program: Popen[str], line: str) -> str:
    assert program.stdin and program.stdout
    print(line, file=program.stdin, flush=True)
    return program.stdout.readline().strip()


def main(plan: str, every: str, *options: str) -> int:
    mock = [sys.executable, str(Path(__file__).with_name("mock_meter.py")), every]
    run = ["deciban", "run", plan, "-", "--within", "3.2V,3.4V", "--steps", "--json", *options]
    with Popen(mock, stdin=PIPE, stdout=PIPE, text=True) as meter, Popen(run, stdin=PIPE, stdout=PIPE, text=True) as test:
        # No answer means that deciban has refused a reading, and has said why.
        while answer := ask(test, ask(meter, "READ?")):
            step = json.loads(answer)
            if step["verdict"]:
                print(f"{step['verdict']} at n = {step['n']}")
                break
    return test.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
