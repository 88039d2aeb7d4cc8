//! A plan and its chart as they lie in flash, where the monitor reads them in place.

use deciban::Interval;
use deciban::sequential::measurement::{CutoffTable, MeasurementMonitor, MeasurementPlan};
use deciban::sequential::{
    Chart, ChartedPlan, Edge, Edges, FiniteLot, LineMonitor, LinePlan, Monitor, Plan,
};
use embedded_storage::nor_flash::NorFlash;
use serde::{Deserialize, Serialize};

use super::Store;
use super::area::{Area, ERASED};
use super::cutoffs::{self, ROW_BYTES, StoredCutoffs};
use crate::sensor::Settings;
use crate::stored_plan::StoredPlan;
use crate::{AnyTest, CRC, Sampling, Tally};

/// An image is sent in pieces of this size.
pub const BLOCK: usize = 128;

/// Postcard takes at most 220 bytes for the header and 29 for an edge. Zeros fill the rest.
pub(super) const HEADER_BYTES: usize = 256;
const EDGE_BYTES: usize = 32;

/// The header's last 32 bytes hold the sensor's settings, whatever the kind of test.
const SETTINGS_AT: usize = HEADER_BYTES - EDGE_BYTES;

/// One request checks this much of an image, which takes a micro:bit about 10 ms.
const CHECKED_AT_ONCE: usize = 4096;

/// All that a pass/fail run needs besides the chart's edges.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The hash of the plan file.
    pub hash: u32,
    /// The plan.
    pub plan: Plan,
    /// One more invalid reading than this is a fault.
    pub max_invalid: u64,
    /// What passes, if the board's sensor measures.
    pub limits: Option<Interval>,
}

/// The number of the variant is the image's format. A new kind of test is a new last variant.
#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant)] // There is no heap, and only ever one header.
pub(crate) enum Header {
    /// An emulator's flash starts as zeros.
    Blank,
    PassFail(Charted),
    Lot(Charted, FiniteLot),
    /// With the ticks in a unit of exposure.
    Events(Charted, u64),
    Line {
        hash: u32,
        plan: LinePlan,
        max_invalid: u64,
        limits: Option<Interval>,
    },
    /// Runs as `Measured` does. It is no longer written, since firmware that knows only this
    /// format ignores the counted failures.
    EarlyMeasured(Tabled),
    Measured(Tabled),
}

/// The header of a test on measurements. The rows of its table follow it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Tabled {
    hash: u32,
    plan: MeasurementPlan,
    max_invalid: u64,
    rows: u16,
}

/// The header of a test that a chart decides. The edges follow it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Charted {
    setup: Setup,
    unit: i64,
    rows: u64,
    edges: u16,
}

/// An image whose checksum is right.
pub struct Image<'a, F> {
    /// The hash of the plan file.
    pub hash: u32,
    /// Its plan is checked by [`Tally::resume`], which has to come first.
    pub tally: Tally<StoredTest<'a, F>>,
}

/// A test whose plan lies in flash.
pub type StoredTest<'a, F> = AnyTest<StoredPlan<StoredEdges<'a, F>>, StoredCutoffs<'a, F>>;

/// The edges of the image in flash.
pub struct StoredEdges<'a, F> {
    blocks: Area<'a, F>,
    count: usize,
}

impl<F: NorFlash> Edges for StoredEdges<'_, F> {
    fn count(&self) -> usize {
        self.count
    }

    #[inline(never)]
    fn edge(&self, index: usize) -> Option<Edge> {
        let offset = (index < self.count).then(|| HEADER_BYTES + index * EDGE_BYTES)?;
        postcard::from_bytes(&read_part(&self.blocks, offset)?).ok()
    }
}

/// Passes the bytes of a test's image to `output`, and returns the checksum that names it.
///
/// `hash` is that of the plan file. `None` if the chart has more edges than an image can count.
pub fn encode_image(
    test: &AnyTest<ChartedPlan<impl AsRef<[Edge]>>, impl CutoffTable>,
    hash: u32,
    max_invalid: u64,
    mut output: impl FnMut(&[u8]),
) -> Option<u32> {
    let (header, edges) = match *test {
        AnyTest::PassFail { ref monitor, sampling, limits } => {
            let ChartedPlan { plan, chart: Chart { unit, rows, ref edges, .. } } = *monitor.rule();
            let (setup, edges) = (Setup { hash, plan, max_invalid, limits }, edges.as_ref());
            let charted = Charted { setup, unit, rows, edges: edges.len().try_into().ok()? };
            let header = match sampling {
                Sampling::Process => Header::PassFail(charted),
                Sampling::Lot(lot) => Header::Lot(charted, lot),
                Sampling::Exposure { ticks_per_unit } => Header::Events(charted, ticks_per_unit),
            };
            (header, edges)
        }
        AnyTest::Line { ref monitor, limits } => {
            (Header::Line { hash, plan: *monitor.plan(), max_invalid, limits }, &[][..])
        }
        AnyTest::Measured(ref monitor) => {
            let (plan, rows) = (*monitor.plan(), monitor.table().max_n().try_into().ok()?);
            (Header::Measured(Tabled { hash, plan, max_invalid, rows }), &[][..])
        }
    };
    let mut digest = CRC.digest();
    let mut emit = |bytes: &[u8]| {
        digest.update(bytes);
        output(bytes);
    };
    emit(&padded::<HEADER_BYTES>(&header)?);
    for edge in edges {
        emit(&padded::<EDGE_BYTES>(edge)?);
    }
    if let AnyTest::Measured(monitor) = test {
        cutoffs::encode(monitor.table(), emit);
    }
    Some(digest.finalize())
}

/// Puts `settings` into the bytes of an image, and returns the checksum that then names it.
pub fn add_settings(image: &mut [u8], settings: &Settings) -> Option<u32> {
    let place = image.get_mut(SETTINGS_AT..HEADER_BYTES)?;
    place.iter().all(|&byte| byte == 0).then_some(())?;
    postcard::to_slice(settings, place).ok()?;
    Some(CRC.checksum(image))
}

fn padded<const N: usize>(value: &impl Serialize) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    postcard::to_slice(value, &mut bytes).ok()?;
    Some(bytes)
}

impl<F: NorFlash> Store<F> {
    /// How many edges of a chart there is room for. An acceptance plan from risks has a handful.
    pub fn capacity(&self) -> u16 {
        let edges = (self.blocks().slots * BLOCK - HEADER_BYTES) / EDGE_BYTES;
        edges.try_into().unwrap_or(u16::MAX)
    }

    /// Stores one block, unless it has no place. Blocks come in order.
    ///
    /// A write that fails shows later, in the checksum, and the host then loads the image again.
    pub(crate) fn write_block(&self, index: u16, bytes: &[u8]) -> Option<()> {
        let (blocks, slot) = (self.blocks(), usize::from(index));
        if bytes.len() > BLOCK || slot >= blocks.slots {
            return None;
        }
        self.checked.take();
        if slot.is_multiple_of(blocks.slots_per_page) {
            blocks.erase(slot);
        }
        // A repeated block finds its slot in use. One that looks erased is best left so.
        if blocks.is_filled(slot, ERASED) && bytes.iter().any(|&byte| byte != ERASED) {
            blocks.write(slot, 0, bytes);
        }
        Some(())
    }

    /// The image in flash, whose header has been read.
    pub(crate) fn open_image(&self, header: &Header) -> Option<Image<'_, F>> {
        let (charted, sampling) = match *header {
            Header::Blank => return None,
            Header::PassFail(charted) => (charted, Sampling::Process),
            Header::Lot(charted, lot) => (charted, Sampling::Lot(lot)),
            Header::Events(charted, ticks_per_unit) => {
                (charted, Sampling::Exposure { ticks_per_unit })
            }
            Header::EarlyMeasured(tabled) | Header::Measured(tabled) => {
                let Tabled { hash, plan, max_invalid, rows } = tabled;
                let table = StoredCutoffs { blocks: self.blocks(), count: rows.into() };
                let test = AnyTest::Measured(MeasurementMonitor::unstarted(plan, table));
                return Some(Image { hash, tally: Tally::new(test, max_invalid) });
            }
            Header::Line { hash, plan, max_invalid, limits } => {
                let test = AnyTest::Line { monitor: LineMonitor::unstarted(plan), limits };
                return Some(Image { hash, tally: Tally::new(test, max_invalid) });
            }
        };
        let Charted { setup: Setup { hash, plan, max_invalid, limits }, unit, rows, edges } =
            charted;
        let edges = StoredEdges { blocks: self.blocks(), count: edges.into() };
        let chart = Chart { schedule: plan.schedule, unit, rows, edges };
        let monitor = Monitor::unstarted(StoredPlan::new(ChartedPlan { plan, chart }));
        let test = AnyTest::PassFail { monitor, sampling, limits };
        Some(Image { hash, tally: Tally::new(test, max_invalid) })
    }

    /// The settings of the image in flash.
    pub(crate) fn settings(&self) -> Option<Settings> {
        postcard::from_bytes(&read_part(&self.blocks(), SETTINGS_AT)?).ok()
    }

    /// Whether the last try to open the image only stopped for lack of time. The next goes on.
    pub(crate) fn is_checking(&self) -> bool {
        self.checked.borrow().is_some()
    }

    /// The header, if the whole image has this checksum.
    #[inline(never)]
    pub(crate) fn read_header(&self, checksum: u32) -> Option<Header> {
        let (from, mut digest) = self.checked.take().unwrap_or_else(|| (0, CRC.digest()));
        let blocks = self.blocks();
        let bytes: [[u8; BLOCK]; HEADER_BYTES / BLOCK] = [blocks.read(0, 0)?, blocks.read(1, 0)?];
        let header = postcard::from_bytes(bytes.as_flattened()).ok()?;
        let table_bytes = match &header {
            Header::Blank => return None,
            Header::PassFail(charted) | Header::Lot(charted, _) | Header::Events(charted, _) => {
                (charted.edges <= self.capacity())
                    .then(|| usize::from(charted.edges) * EDGE_BYTES)?
            }
            Header::Line { .. } => 0,
            Header::EarlyMeasured(Tabled { rows, .. }) | Header::Measured(Tabled { rows, .. }) => {
                (rows.div_ceil(2) <= self.capacity())
                    .then(|| (usize::from(*rows) * ROW_BYTES).next_multiple_of(EDGE_BYTES))?
            }
        };
        for offset in (from..HEADER_BYTES + table_bytes).step_by(EDGE_BYTES) {
            if offset == from + CHECKED_AT_ONCE {
                self.checked.replace(Some((offset, digest)));
                return None;
            }
            digest.update(&read_part(&blocks, offset)?);
        }
        (digest.finalize() == checksum).then_some(header)
    }

    /// Each block has whole write units to itself, so that it can be written as it arrives.
    fn blocks(&self) -> Area<'_, F> {
        Area::new(self, &self.plan, BLOCK.next_multiple_of(Self::UNIT))
    }
}

/// One edge's worth of bytes from this offset in the image.
fn read_part(blocks: &Area<'_, impl NorFlash>, offset: usize) -> Option<[u8; EDGE_BYTES]> {
    blocks.read(offset / BLOCK, offset % BLOCK)
}
