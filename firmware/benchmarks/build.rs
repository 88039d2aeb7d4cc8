//! Links for the board that QEMU has for each processor.

fn main() {
    let (board, memory) = match std::env::var("TARGET").as_deref() {
        Ok("thumbv6m-none-eabi") => ("microbit", "../microbit"),
        Ok("thumbv7m-none-eabi") => ("mps2-m3", "../mps2"),
        Ok("thumbv7em-none-eabihf") => ("mps2", "../mps2"),
        Ok("thumbv8m.main-none-eabihf") => ("mps2-m33", "memory/mps2-m33"),
        _ => return,
    };
    println!("cargo::rerun-if-changed={memory}");
    println!("cargo::rustc-env=BOARD={board}");
    println!("cargo::rustc-link-arg-bins=-L{}/{memory}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
}
