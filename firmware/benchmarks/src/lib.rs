//! What the programs that measure the kernel on emulated boards share.

#![no_std]

pub mod uses;

use deciban::{
    Binomial, Correlation, Error, Estimate, Evidence, Hypothesis, TStatistic, TwoProportions,
    bayes_factor,
};
use serde::{Deserialize, Serialize};

/// The data of one test, as they travel to a board.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Case {
    Binomial {
        successes: u64,
        trials: u64,
    },
    Normal {
        estimate: f64,
        se: f64,
        df: Option<f64>,
    },
    T {
        t: f64,
        n: u64,
        n2: Option<u64>,
    },
    Correlation {
        r: f64,
        n: u64,
    },
    /// The successes and trials of each group.
    Proportions([[u64; 2]; 2]),
}

impl Case {
    /// The Bayes factor of these data.
    pub fn evidence(self, h0: &Hypothesis, h1: &Hypothesis) -> Result<Evidence, Error> {
        match self {
            Self::Binomial { successes, trials } => {
                bayes_factor(&Binomial::new(successes, trials)?, h0, h1)
            }
            Self::Normal { estimate, se, df: None } => {
                bayes_factor(&Estimate::normal(estimate, se)?, h0, h1)
            }
            Self::Normal { estimate, se, df: Some(df) } => {
                bayes_factor(&Estimate::student(estimate, se, df)?, h0, h1)
            }
            Self::T { t, n, n2: None } => bayes_factor(&TStatistic::one_sample(t, n)?, h0, h1),
            Self::T { t, n, n2: Some(n2) } => {
                bayes_factor(&TStatistic::two_sample(t, n, n2)?, h0, h1)
            }
            Self::Correlation { r, n } => bayes_factor(&Correlation::new(r, n)?, h0, h1),
            Self::Proportions([[k1, n1], [k2, n2]]) => {
                bayes_factor(&TwoProportions::new(k1, n1, k2, n2)?, h0, h1)
            }
        }
    }
}

/// A program that only evaluates `$use`, and links only if that cannot panic.
#[macro_export]
macro_rules! footprint {
    ($use:expr) => {
        #[cfg(not(target_os = "none"))]
        fn main() {}

        #[cfg(target_os = "none")]
        #[cortex_m_rt::entry]
        fn main() -> ! {
            #[allow(unused_imports)]
            use $crate::uses;
            loop {
                _ = core::hint::black_box($use);
            }
        }

        #[cfg(target_os = "none")]
        #[panic_handler]
        #[allow(unsafe_code)]
        fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
            unsafe extern "C" {
                safe fn the_kernel_can_panic() -> !;
            }
            the_kernel_can_panic()
        }
    };
}

/// A program that calls `$run` under QEMU, and exits with a failure if it panics.
#[macro_export]
macro_rules! hosted {
    ($run:expr) => {
        #[cfg(not(target_os = "none"))]
        fn main() -> Result<(), &'static str> {
            Err("this runs on an emulated board")
        }

        #[cfg(target_os = "none")]
        #[cortex_m_rt::entry]
        fn main() -> ! {
            $run;
            semihosting::process::exit(0)
        }

        #[cfg(target_os = "none")]
        #[panic_handler]
        fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
            semihosting::eprintln!("{info}");
            semihosting::process::exit(1)
        }
    };
}
