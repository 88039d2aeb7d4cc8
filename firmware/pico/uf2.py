"""Wraps an RP2040's flash contents as UF2, from standard input to standard output."""

import struct
import sys

FLASH = 0x1000_0000
PAGE = 256
MAGIC = (0x0A32_4655, 0x9E5D_5157)
END_MAGIC = 0x0AB1_6F30
HAS_FAMILY = 0x2000
RP2040 = 0xE48B_FF56

contents = sys.stdin.buffer.read()
offsets = range(0, len(contents), PAGE)
for number, offset in enumerate(offsets):
    header = (*MAGIC, HAS_FAMILY, FLASH + offset, PAGE, number, len(offsets), RP2040)
    page = contents[offset : offset + PAGE]
    sys.stdout.buffer.write(struct.pack("<8I476sI", *header, page, END_MAGIC))
