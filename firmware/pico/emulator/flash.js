// The Pico's flash chip, and stand-ins for the ROM's routines that change it.

export const FLASH = 0x10000000;
const SIZE = 2 * 1024 * 1024;
const ROUTINES = ["lookup", "IF", "EX", "RE", "RP", "FC"];
const FIRST_ROUTINE = 0x100;
const BREAK_AND_RETURN = 0x4770be00;

export function check(isTrue, fault) {
  if (!isTrue) throw new Error(fault);
}

/** The flash after this file has been dragged onto a new Pico. */
export function flashFromUf2(file) {
  const flash = Buffer.alloc(SIZE, 0xff);
  for (let at = 0; at < file.length; at += 512) {
    const word = (index) => file.readUInt32LE(at + 4 * index);
    const expected = { 0: 0x0a324655, 1: 0x9e5d5157, 4: 256, 5: at / 512, 6: file.length / 512, 7: 0xe48bff56, 127: 0x0ab16f30 };
    check(Object.entries(expected).every(([index, value]) => word(index) === value), "this is no UF2 file for an RP2040");
    file.copy(flash, word(3) - FLASH, at + 32, at + 32 + 256);
  }
  // The ROM starts only a boot loader that ends with its CRC-32/MPEG-2.
  let crc = -1;
  for (const byte of flash.subarray(0, 252)) {
    crc ^= byte << 24;
    for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0);
  }
  check(crc === flash.readInt32LE(252), "the boot loader's checksum is wrong");
  return flash;
}

/**
 * Gives `chip` the routines. `change(bytes, target)` has to bring some bytes of flash to new values.
 * The result says whether the flash can be read at present.
 */
export function installRom(chip, change) {
  const state = { isReadable: true };
  const { core } = chip;
  const addressOf = (name) => FIRST_ROUTINE + 4 * ROUTINES.indexOf(name) + 1;
  chip.bootrom.fill(BREAK_AND_RETURN, FIRST_ROUTINE / 4, FIRST_ROUTINE / 4 + ROUTINES.length);
  chip.bootrom[0x18 / 4] = addressOf("lookup");
  chip.onBreak = () => {
    const [first, second, third] = core.registers;
    const routine = ROUTINES[(core.PC - 2 - FIRST_ROUTINE) / 4];
    check(routine, `a breakpoint at ${core.PC.toString(16)}`);
    if (routine === "lookup") {
      core.registers[0] = addressOf(String.fromCharCode(second & 0xff, second >> 8));
    } else if (routine === "EX") {
      check(core.PM, "interrupts are on while the flash cannot be read");
      state.isReadable = false;
    } else if (routine === "RE") {
      check(!state.isReadable && first % 4096 === 0 && second % 4096 === 0, "a bad erase");
      change(chip.flash.subarray(first, first + second), Buffer.alloc(second, 0xff));
    } else if (routine === "RP") {
      check(!state.isReadable && first % 256 === 0 && third % 256 === 0 && second >= 0x20000000, "a bad write");
      const bytes = chip.flash.subarray(first, first + third);
      change(bytes, bytes.map((byte, index) => byte & chip.readUint8(second + index)));
    }
  };
  // The boot loader's last step is to set up the SSI's read command.
  const ssi = chip.findPeripheral(0x18000000);
  const write = ssi.writeUint32.bind(ssi);
  ssi.writeUint32 = (offset, value) => {
    state.isReadable ||= offset === 0xf4;
    write(offset, value);
  };
  return state;
}
