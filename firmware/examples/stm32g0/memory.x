/* The last 32K of the flash are the station's store. */
MEMORY
{
  FLASH : ORIGIN = 0x08000000, LENGTH = 128K - 32K
  RAM   : ORIGIN = 0x20000000, LENGTH = 32K
}
