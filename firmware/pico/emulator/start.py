"""Starts the emulated Pico behind a serial port, which Node cannot create by itself.

usage: python3 start.py deciban-pico.uf2
"""

import os
import sys
import tty
from pathlib import Path

board, port = os.openpty()
tty.setraw(port)
# The port stays open, so that programs can come and go.
for descriptor in (board, port):
    os.set_inheritable(descriptor, True)
script = str(Path(__file__).with_name("bench.js"))
os.execvp("node", ["node", script, sys.argv[1], str(board), os.ttyname(port)])
