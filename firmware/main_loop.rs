//! The main loop of every board. A Bayes factor can take seconds, so while one is worked out, a
//! timer interrupt polls the station.

#![allow(unsafe_code)]

use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering};

use deciban_station::{Indicator, Station};
use embedded_storage::nor_flash::NorFlash;

use crate::ticker;

/// Points to a `&mut dyn FnMut()` while the main loop has lent it out, and is otherwise null.
static POLL: AtomicPtr<()> = AtomicPtr::new(ptr::null_mut());

/// Calls `poll` for ever. It has to serve the host, sample the sensor and feed the watchdog.
pub fn run<'a, F: NorFlash, I: Indicator>(
    station: &mut Station<'a, F, I>,
    mut poll: impl FnMut(&mut Station<'a, F, I>),
) -> ! {
    station.defer_weighing();
    loop {
        poll(station);
        if station.wants_weighing()
            && let Some(weighing) = &station.weighing()
        {
            let weighed = interrupted_by(&mut || poll(station), || weighing.finish());
            station.weighed(weighed);
        }
    }
}

fn interrupted_by<T>(mut poll: &mut dyn FnMut(), work: impl FnOnce() -> T) -> T {
    POLL.store((&raw mut poll).cast(), Ordering::SeqCst);
    ticker::start();
    let result = core::hint::black_box(work)();
    // Keeps the compiler from moving the work out from between the two stores.
    let result = core::hint::black_box(result);
    POLL.store(ptr::null_mut(), Ordering::SeqCst);
    ticker::stop();
    result
}

/// For the ticker's interrupt handler alone.
pub fn on_tick() {
    ticker::stop();
    // SAFETY: `interrupted_by` holds the only borrow of the closure, and does not use it while the
    // pointer is set. It cannot go on before this handler returns, which never interrupts itself.
    if let Some(poll) = unsafe { POLL.load(Ordering::SeqCst).cast::<&mut dyn FnMut()>().as_mut() } {
        poll();
        // Counting from here leaves time for the work, however long a poll takes.
        ticker::start();
    }
}
