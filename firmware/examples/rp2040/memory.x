/* The last 32K of the flash are the station's store. */
MEMORY
{
  BOOT2 : ORIGIN = 0x10000000, LENGTH = 256
  FLASH : ORIGIN = 0x10000100, LENGTH = 2048K - 32K - 256
  RAM   : ORIGIN = 0x20000000, LENGTH = 264K
}
