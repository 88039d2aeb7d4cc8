//! A plan and its chart as they lie in flash, where the monitor reads them in place.

use deciban::Interval;
use deciban::sequential::{Chart, ChartedPlan, Edge, Edges, Plan};
use serde::{Deserialize, Serialize};

use super::{Flash, PAGE, read_bytes, write_bytes};
use crate::CRC;

/// An image is sent in pieces of this size, which divides a page.
pub const BLOCK: usize = 128;

/// Raised by any change to an image.
const FORMAT: u8 = 1;

/// Postcard takes at most 200 bytes for the header and 29 for an edge. Zeros fill the rest.
const HEADER_BYTES: usize = 256;
const EDGE_BYTES: usize = 32;

/// All that a run needs besides the chart's edges.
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

#[derive(Serialize, Deserialize)]
struct Header {
    format: u8,
    setup: Setup,
    unit: i64,
    rows: u64,
    edges: u16,
}

/// The edges of the image in flash.
#[derive(Clone, Copy)]
pub struct StoredEdges<F> {
    flash: F,
    count: usize,
}

impl<F: Flash> Edges for StoredEdges<F> {
    fn count(&self) -> usize {
        self.count
    }

    #[inline(never)]
    fn edge(&self, index: usize) -> Option<Edge> {
        let address = (index < self.count).then(|| HEADER_BYTES + index * EDGE_BYTES)?;
        postcard::from_bytes(&read_bytes::<EDGE_BYTES>(self.flash, address)).ok()
    }
}

/// Passes the bytes of an image to `output`, and returns the checksum that names it.
///
/// `None` if the chart has more edges than an image can count.
pub fn encode_image(
    setup: Setup,
    chart: &Chart<impl AsRef<[Edge]>>,
    mut output: impl FnMut(&[u8]),
) -> Option<u32> {
    let (&Chart { unit, rows, .. }, edges) = (chart, chart.edges.as_ref());
    let header = Header { format: FORMAT, setup, unit, rows, edges: edges.len().try_into().ok()? };
    let mut digest = CRC.digest();
    let mut emit = |bytes: &[u8]| {
        digest.update(bytes);
        output(bytes);
    };
    emit(&padded::<HEADER_BYTES>(&header)?);
    for edge in edges {
        emit(&padded::<EDGE_BYTES>(edge)?);
    }
    Some(digest.finalize())
}

fn padded<const N: usize>(value: &impl Serialize) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    postcard::to_slice(value, &mut bytes).ok()?;
    Some(bytes)
}

/// How many edges there is room for.
pub fn capacity<F: Flash>() -> usize {
    (F::PLAN_PAGES * PAGE - HEADER_BYTES) / EDGE_BYTES
}

/// Stores one block, unless it has no place. Blocks come in order; the checksum verifies them.
pub fn write_block<F: Flash>(flash: F, index: u16, bytes: &[u8]) -> Option<()> {
    let address = usize::from(index) * BLOCK;
    if bytes.len() > BLOCK || address >= F::PLAN_PAGES * PAGE {
        return None;
    }
    if address.is_multiple_of(PAGE) {
        flash.erase(address);
    }
    write_bytes(flash, address, bytes);
    Some(())
}

/// The image in flash, if it has this checksum.
pub fn open_image<F: Flash>(
    flash: F,
    checksum: u32,
) -> Option<(Setup, ChartedPlan<StoredEdges<F>>)> {
    let Header { format, setup, unit, rows, edges } =
        postcard::from_bytes(&read_bytes::<HEADER_BYTES>(flash, 0)).ok()?;
    let count = usize::from(edges);
    if format != FORMAT || count > capacity::<F>() {
        return None;
    }
    let mut digest = CRC.digest();
    for address in (0..HEADER_BYTES + count * EDGE_BYTES).step_by(4) {
        digest.update(&flash.read(address).to_le_bytes());
    }
    let (plan, edges) = (setup.plan, StoredEdges { flash, count });
    let chart = Chart { schedule: plan.schedule, unit, rows, edges };
    (digest.finalize() == checksum).then_some((setup, ChartedPlan { plan, chart }))
}
