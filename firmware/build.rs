//! Gives each image the linker scripts in its board's folder.

use std::env;

/// Each board's folder, with the scripts that it has besides `memory.x`.
const BOARDS: [(&str, &[&str]); 3] = [("microbit", &["store.x"]), ("mps2", &[]), ("pico", &[])];

fn main() {
    println!("cargo::rerun-if-env-changed=DEFMT_LOG");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("none") {
        return;
    }
    for (board, scripts) in BOARDS {
        println!("cargo::rerun-if-changed={board}");
        let link = format!("cargo::rustc-link-arg-bin=deciban-{board}");
        println!("{link}=-L{}/{board}", env!("CARGO_MANIFEST_DIR"));
        for script in ["link.x", "defmt.x"].iter().chain(scripts) {
            println!("{link}=-T{script}");
        }
    }
    if env::var_os("DEFMT_LOG").is_none() {
        println!("cargo::rustc-env=DEFMT_LOG=info");
    }
}
