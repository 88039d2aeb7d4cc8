/* Raspberry Pi Pico. The station's store is the last 512K of its 2M of flash. */
MEMORY
{
  BOOT2 : ORIGIN = 0x10000000, LENGTH = 0x100
  FLASH : ORIGIN = 0x10000100, LENGTH = 1536K - 0x100
  RAM   : ORIGIN = 0x20000000, LENGTH = 256K
}

SECTIONS
{
  .boot2 ORIGIN(BOOT2) : { KEEP(*(.boot2)); } > BOOT2
} INSERT BEFORE .text;
