//! The Hessenberg form of a matrix modulo a power of p.

use num_bigint::BigInt;

use crate::error::Result;
use crate::progress::Meter;
use crate::residue::{Sum, Vector};

/// Columns of a matrix H that is zero below its subdiagonal. Column j ends at row j + 1, if any.
///
/// It satisfies AL = LH in the ring for a unimodular L. So H, read as a matrix of integers, is
/// exactly similar to a matrix that is congruent to A. Each column of L is what is left of the image
/// of the one before, over its entry of least valuation.
pub(super) fn hessenberg(columns: &[Vector], meter: &mut Meter) -> Result<Vec<Vec<BigInt>>> {
    let (ring, size) = (columns[0].ring(), columns.len());
    let matrix: Vec<_> = columns.iter().map(|column| column.slice(..)).collect();
    // Each column of L has a 1 in its own row, and zeros in the rows of those before it.
    // It is kept with the first row that can be nonzero, and its own row.
    let mut basis = vec![(0, 0, Vector::unit(ring, size, 0, 0))];
    let mut unused: Vec<_> = (1..size).collect();
    let mut form = Vec::with_capacity(size);
    for newest in 0..size {
        let mut image = Sum::new(ring, size);
        image.add_combination(0, basis[newest].2.slice(..), &matrix);
        let mut column = Vec::with_capacity(newest + 2);
        for &(start, row, ref element) in &basis {
            let coordinate = image.get(row);
            column.push(coordinate.integer(0));
            image.add_multiple(start, coordinate.negated().slice(..), element.slice(start..));
        }
        let rest = image.finish();
        let valuation = |place: &usize| rest.valuation(unused[*place]).unwrap_or(i64::MAX);
        if let Some(place) = (0..unused.len()).min_by_key(valuation) {
            let (start, row) = (unused[0], unused.remove(place));
            column.push(rest.integer(row));
            basis.push((start, row, normalised(&rest, row)));
        }
        form.push(column);
        meter.advance(1)?;
    }
    Ok(form)
}

/// The vector over its entry of least valuation. A zero vector is a multiple of any other.
fn normalised(vector: &Vector, row: usize) -> Vector {
    match vector.valuation(row) {
        Some(valuation) => {
            let primitive = vector.times_power(-valuation);
            primitive.times(&primitive.get(row).inverse())
        }
        None => Vector::unit(vector.ring(), vector.len(), row, 0),
    }
}
