//! Chooses the board from the target, and gives the linker its memory map.

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=DEFMT_LOG");
    println!(r#"cargo::rustc-check-cfg=cfg(board, values("microbit", "mps2"))"#);
    let board = match env::var("TARGET").as_deref() {
        Ok("thumbv6m-none-eabi") => "microbit",
        Ok("thumbv7em-none-eabihf") => "mps2",
        _ => return,
    };
    println!("cargo::rerun-if-changed={board}");
    println!(r#"cargo::rustc-cfg=board="{board}""#);
    println!("cargo::rustc-link-arg-bins=-L{}/{board}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rustc-link-arg-bins=-Tdefmt.x");
    if board == "microbit" {
        println!("cargo::rustc-link-arg-bins=-Tstore.x");
    }
    if env::var_os("DEFMT_LOG").is_none() {
        println!("cargo::rustc-env=DEFMT_LOG=info");
    }
}
