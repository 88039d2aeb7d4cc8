//! What every board does about logs and crashes.

use cortex_m::peripheral::SCB;
use cortex_m_rt::{ExceptionFrame, exception};
use defmt_rtt as _;

/// A reset releases every pin, so a crashed station never goes on showing `accept`.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    SCB::sys_reset()
}

#[exception]
#[allow(unsafe_code)] // cortex-m-rt asks for it, since this handler ignores critical sections.
unsafe fn HardFault(_: &ExceptionFrame) -> ! {
    SCB::sys_reset()
}
