// A Pico from one reset to the next, with its USB host and a thermometer.

import { createSetupPacket, DataDirection, GPIOPinState, RP2040, SetupRecipient, SetupType, USBCDC } from "rp2040js";
import { check, FLASH, installRom } from "./flash.js";

const NANOSECONDS_PER_CYCLE = 8;
const AIRCR = 0xd0c;
const SYSTICK_VALUE = 0x018;

export class Pico {
  /** Whether the chip has been reset, so that a new `Pico` has to take over its flash. */
  isDown = false;
  isConnected = false;
  instructions = 0;

  /** `world` has the flash, the levels of the inputs, the volts, the temperature and two callbacks. */
  constructor(world) {
    const chip = (this.chip = new RP2040());
    chip.logger = { debug() {}, info() {}, warn() {}, error() {} };
    chip.flash.set(world.flash);
    world.flash = chip.flash.subarray(0, world.flash.length);
    this.rom = installRom(chip, world.changeFlash);
    this.wireSystem();
    this.wireUsb(world);
    this.wireThermometer(world);
    world.levels.forEach((level, pin) => chip.gpio[pin].setInputValue(level));
    chip.adc.onADCRead = (channel) => {
      chip.adc.channelValues[channel] = Math.max(0, Math.min(4095, Math.round((world.volts[channel] / 3.3) * 4096)));
      chip.adc.currentChannel = channel;
      chip.adc.sampleAlarm.schedule(2000);
    };
    chip.core.VTOR = FLASH + 0x100;
    chip.core.reset();
  }

  isHigh(pin) {
    return this.chip.gpio[pin].value === GPIOPinState.High;
  }

  /** Runs up to this many instructions, or until `isDone()`. */
  run(most, isDone) {
    const { core, clock } = this.chip;
    for (const end = this.instructions + most; this.instructions < end && !this.isDown && !isDone(); this.instructions++) {
      if (!this.rom.isReadable) check(core.PC >>> 28 !== FLASH >>> 28, "code runs from flash during a write");
      clock.tick(core.executeInstruction() * NANOSECONDS_PER_CYCLE);
    }
  }

  /** Takes as many of these bytes from the USB host as there is room for. */
  receive(bytes) {
    while (bytes.length && this.isConnected && !this.usb.txFIFO.full) this.usb.sendSerialByte(bytes.shift());
  }

  wireSystem() {
    const watchdog = this.chip.findPeripheral(0x40058000);
    watchdog.onWatchdogTrigger = () => {
      watchdog.alarm.enable = false;
      this.isDown = true;
    };
    const { ppb } = this.chip;
    const write = ppb.writeUint32.bind(ppb);
    ppb.writeUint32 = (offset, value) => {
      if (offset === AIRCR) this.isDown = true;
      // A cleared SysTick reloads. rp2040js would raise its interrupt at once.
      else if (offset === SYSTICK_VALUE) ppb.systickTimer.set(ppb.systickReload);
      else write(offset, value);
    };
  }

  wireUsb(world) {
    const controller = this.chip.usbCtrl;
    const usb = (this.usb = new USBCDC(controller));
    usb.onSerialData = world.send;
    // The firmware offers to receive before the host knows its endpoints, so that offer is kept.
    const offers = new Map();
    const offer = controller.onEndpointRead;
    controller.onEndpointRead = (endpoint, size) => (this.isConnected ? offer(endpoint, size) : offers.set(endpoint, size));
    usb.onDeviceConnected = () => {
      this.isConnected = true;
      offers.forEach((size, endpoint) => offer(endpoint, size));
    };
    // rp2040js would address this request to the device, and not to the interface.
    usb.cdcSetControlLineState = () => {
      const request = { dataDirection: DataDirection.HostToDevice, type: SetupType.Class, recipient: SetupRecipient.Interface };
      controller.sendSetupPacket(createSetupPacket({ ...request, bRequest: 0x22, wValue: 3, wIndex: 0, wLength: 0 }));
      usb.initialized = true;
    };
  }

  /** A TMP105, which is absent while the temperature is not a number. */
  wireThermometer(world) {
    const bus = this.chip.i2c[0];
    let [pointer, configuration, written, read] = [0, 0, 0, 0];
    bus.onConnect = (address) => {
      [written, read] = [0, 0];
      bus.completeConnect(address === 0x48 && !Number.isNaN(world.celsius));
    };
    bus.onWriteByte = (byte) => {
      if (written++ === 0) pointer = byte;
      else if (pointer === 1) configuration = byte;
      bus.completeWrite(true);
    };
    bus.onReadByte = () => {
      const temperature = Math.max(-2048, Math.min(2047, Math.floor(world.celsius * 16))) << 4;
      bus.completeRead(pointer === 1 ? configuration : (temperature >> (read++ ? 0 : 8)) & 0xff);
    };
  }
}
