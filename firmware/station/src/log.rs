//! Logging through defmt if that feature is on, and otherwise nowhere.

macro_rules! info {
    ($format:literal $(, $argument:expr)*) => {{
        #[cfg(feature = "defmt")]
        defmt::info!($format $(, $argument)*);
        #[cfg(not(feature = "defmt"))]
        let _ = ($(&$argument),*);
    }};
}

pub(crate) use info;
