"""A voltmeter that answers each line `READ?` with one reading, and says at the end how many it took.

usage: mock_meter.py N      every Nth reading is out of limits
"""

import sys


def main(every: int) -> None:
    taken = 0
    for request in sys.stdin:
        if request.strip() == "READ?":
            taken += 1
            print("2950 mV" if taken % every == 0 else "3.31 V", flush=True)
    print(f"the meter took {taken} readings", file=sys.stderr)


if __name__ == "__main__":
    main(int(sys.argv[1]))
