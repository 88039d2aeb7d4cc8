/* Arm MPS2 with the AN385 or AN386 image, which runs its code from SRAM */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  RAM   : ORIGIN = 0x20000000, LENGTH = 4M
}
