# A meter for pyvisa-sim, which finds every unit between 3.27 V and 3.33 V.
spec: "1.1"
devices:
  multimeter:
    eom:
      ASRL INSTR:
        q: "\n"
        r: "\n"
    dialogues:
      - q: "*IDN?"
        r: "Simulated,DMM,0,1.0"
      - q: "MEAS:VOLT:DC?"
        r: "{RANDOM(3.27, 3.33, 1):+.6E}"
resources:
  ASRL1::INSTR:
    device: multimeter
