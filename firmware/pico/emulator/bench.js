// An emulated Pico on a test bench. It prints the name of its serial port, and then answers each
// command on standard input with a line. docs/pico.md lists the commands. start.py starts it.

import { readFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { setImmediate as yieldToInput } from "node:timers/promises";
import { ReadStream } from "node:tty";
import { check, flashFromUf2 } from "./flash.js";
import { Pico } from "./pico.js";

const [STROBE, PASS, FAIL, ACKNOWLEDGE] = [2, 3, 4, 5];
const VERDICT = { accept: 6, reject: 7, fault: 8, done: 9 };
const SUPPLY = 3;
const SECTOR = 4096;

/** Emulated seconds. */
const PATIENCE = 3;

const [image, descriptor, port] = process.argv.slice(2);
const fromHost = [];
let isCut = () => false;
let [resets, changes, instructions] = [0, 0, 0];

const world = {
  flash: flashFromUf2(readFileSync(image)),
  levels: [],
  volts: [0, 0, 0, 5 / 3],
  celsius: NaN,
  send(bytes) {
    try {
      writeSync(Number(descriptor), bytes);
    } catch (error) {
      // Nobody is reading the port.
      if (error.code !== "EAGAIN") throw error;
    }
  },
  changeFlash(bytes, target) {
    changes++;
    if (!isCut(bytes.length)) return bytes.set(target);
    // The power goes with every other byte changed.
    target.forEach((byte, index) => index % 2 && (bytes[index] = byte));
    [isCut, pico.isDown] = [() => false, true];
  },
};
let pico = new Pico(world);

/** Runs the board until `isDone()`, and says if that came in time. */
async function until(isDone, seconds = PATIENCE) {
  for (let left = seconds * 1e9; left > 0; await yieldToInput()) {
    if (pico.isDown) [pico, resets] = [new Pico(world), resets + 1];
    const began = pico.chip.clock.nanos;
    pico.receive(fromHost);
    pico.run(10_000, isDone);
    if (!pico.isDown && isDone()) return true;
    left -= pico.chip.clock.nanos - began;
  }
  return false;
}

function drive(pin, level) {
  world.levels[pin] = level;
  pico.chip.gpio[pin].setInputValue(level);
}

const verdict = () => Object.keys(VERDICT).filter((name) => pico.isHigh(VERDICT[name])).join(" ");
const wait = (seconds) => until(() => false, Number(seconds)).then(verdict);

/** Goes through the handshake, unless there is a verdict. */
async function present(result) {
  if (verdict()) return verdict();
  drive(PASS, result === "pass");
  drive(FAIL, result === "fail");
  drive(STROBE, true);
  const [before, began] = [pico, pico.instructions];
  // A board that has lost power over its last unit comes back with the verdict instead.
  const isOver = () => pico.isHigh(ACKNOWLEDGE) || (pico !== before && pico.isHigh(VERDICT.done));
  check(await until(isOver), "the board does not acknowledge");
  instructions = pico.instructions - began;
  drive(STROBE, false);
  check(await until(() => !pico.isHigh(ACKNOWLEDGE)), "the acknowledge stays high");
  return verdict();
}

const commands = {
  pass: () => present("pass"),
  fail: () => present("fail"),
  trigger: () => present(),
  wait,
  volts: (input, volts) => void (world.volts[input] = Number(volts)),
  supply: (volts) => void (world.volts[SUPPLY] = volts / 3),
  celsius: (celsius) => void (world.celsius = Number(celsius)),
  strobe: (level) => drive(STROBE, level === "high"),
  reset() {
    pico.isDown = true;
    return until(() => pico.isConnected).then(verdict);
  },
  cut: (when) => void (isCut = when === "erase" ? (length) => length === SECTOR : () => when-- <= 0),
  hang() {
    // Time passes, and the processor does nothing.
    const { chip } = pico;
    chip.clock.tick(PATIENCE * 1e9);
    return pico.isDown ? "reset" : "hung";
  },
  count: () => JSON.stringify({ resets, changes, instructions }),
};

new ReadStream(Number(descriptor)).on("data", (bytes) => fromHost.push(...bytes));
const lines = [];
let hasEnded = false;
createInterface(process.stdin).on("line", (line) => lines.push(line)).on("close", () => (hasEnded = true));
check(await until(() => pico.isConnected), "the board does not appear on USB");
console.log(port);
while (await until(() => lines.length > 0 || hasEnded, Infinity) && lines.length > 0) {
  const [name, ...values] = lines.shift().trim().split(/ +/);
  if (Object.hasOwn(commands, name)) console.log((await commands[name](...values)) ?? "");
  else console.log(`the commands are ${Object.keys(commands).join(", ")}`);
}
process.exit();
