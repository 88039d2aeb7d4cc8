//! A Bayes factor for each element of some arrays.

use anyhow::{Context, Result};
use deciban_host::analysis::Test;
use deciban_host::arguments::{Argument, Filler, Value};
use rayon::prelude::*;

use crate::analysis::IsWanted;
use crate::values::{Named, values};
use crate::waiting::in_parallel;

/// The elements that a thread takes at a time.
const CHUNK: usize = 2048;

/// Arguments that have a number for each element. NaN in any of them gives NaN.
pub struct Arrays {
    pub columns: Vec<(String, Vec<f64>)>,
    pub shape: Vec<usize>,
}

impl Arrays {
    fn is_whole(&self, index: usize) -> bool {
        self.columns.iter().all(|(_, numbers)| !numbers[index].is_nan())
    }

    /// An element as NumPy would index it.
    fn place(&self, mut index: usize) -> String {
        let mut place = self.shape.clone();
        for size in place.iter_mut().rev() {
            (index, *size) = (index / *size, index % *size);
        }
        format!("element {place:?}")
    }
}

pub fn weigh_each<T: Test + Clone + Sync>(
    filler: &Filler<T>,
    fixed: &Named,
    arrays: &Arrays,
    is_wanted: IsWanted<'_>,
) -> Result<Vec<f64>> {
    let mut results = vec![f64::NAN; arrays.shape.iter().product()];
    let Some(first) = (0..results.len()).find(|&index| arrays.is_whole(index)) else {
        return Ok(results);
    };
    let element = arrays.columns.iter().map(|(name, all)| (&**name, Value::Number(all[first])));
    let pattern = filler.fill(values(fixed).chain(element)).with_context(|| arrays.place(first))?;
    let varied =
        arrays.columns.iter().map(|(name, numbers)| Ok((filler.find(name)?, &numbers[..])));
    let varied: Vec<(&Argument<T>, &[f64])> = varied.collect::<Result<_>>()?;

    let weigh_chunk = |(chunk, results): (usize, &mut [f64])| {
        let mut request = pattern.clone();
        for (index, result) in (chunk * CHUNK..).zip(results) {
            is_wanted()?;
            let mut weigh = || {
                for (argument, numbers) in &varied {
                    argument.set_or_name(&mut request, Value::Number(numbers[index]))?;
                }
                anyhow::Ok(request.weigh()?.evidence.ln_bf10())
            };
            if arrays.is_whole(index) {
                *result = weigh().with_context(|| arrays.place(index))?;
            }
        }
        anyhow::Ok(())
    };
    if results.len() <= CHUNK {
        weigh_chunk((0, &mut results))?;
    } else {
        let chunks = results.par_chunks_mut(CHUNK).enumerate().map(weigh_chunk);
        in_parallel(|| chunks.find_first(Result::is_err).unwrap_or(Ok(())))?;
    }
    Ok(results)
}
