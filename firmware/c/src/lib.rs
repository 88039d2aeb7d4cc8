//! The monitor and the binomial Bayes factor for C. This crate only converts types.
//!
//! Enumerations cross as plain integers, since C may hand over any value.

#![cfg_attr(target_os = "none", no_std)]
#![allow(unsafe_code)]

mod binomial;
mod chart;
mod line;
mod measurement;
mod monitor;

pub use binomial::*;
pub use chart::*;
pub use line::*;
pub use measurement::*;
pub use monitor::*;

/// `DECIBAN_OK`, or why a call was refused.
pub type DecibanStatus = u8;
/// The call succeeded.
pub const DECIBAN_OK: DecibanStatus = 0;
/// An argument is null, outside its domain, or a monitor that was not started.
pub const DECIBAN_INVALID: DecibanStatus = 1;
/// The input is too extreme for an accurate result.
pub const DECIBAN_NO_CONVERGENCE: DecibanStatus = 2;
/// The counts run past a point where the plan decides, and their order could change the decision.
pub const DECIBAN_SPLITS_BATCH: DecibanStatus = 3;

fn status<T>(result: Result<T, deciban::Error>) -> DecibanStatus {
    match result {
        Ok(_) => DECIBAN_OK,
        Err(deciban::Error::NoConvergence) => DECIBAN_NO_CONVERGENCE,
        Err(deciban::Error::SplitsBatch { .. }) => DECIBAN_SPLITS_BATCH,
        Err(_) => DECIBAN_INVALID,
    }
}

/// Rust needs one, though the kernel is proven not to panic.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_committed_header_is_the_generated_one() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
        let bindings = cbindgen::Builder::new()
            .with_config(config)
            .with_src(folder.join("src/lib.rs"))
            .generate();
        let changed = bindings.unwrap().write_to_file(folder.join("include/deciban.h"));
        assert!(!changed, "include/deciban.h was out of date, and has been written again");
    }
}
