//! The derivative of the log-likelihood by every entry of every table. All else follows from it.

use fearless_simd::prelude::*;

use super::lanes::{Lanes, sums, zeros};
use super::operand::{Operands, gaps, indicator};
use super::square::Square;
use super::tables::{Tables, Walker};
use super::up_down::{Blanks, Observer, Slots};

pub(crate) struct Slopes<const N: usize> {
    root: usize,
    blanks: Blanks,
    /// For each class, the expected number of columns with each state at the root.
    pub(crate) root_counts: Vec<[f64; N]>,
    /// For each branch and class. Times the table, entry by entry, they are expected counts too.
    pub(crate) branches: Vec<Square<N>>,
}

impl<const N: usize> Walker<'_, N> {
    /// The log-likelihood of each pattern, and the slopes of their sum.
    pub(crate) fn slopes(&mut self, tables: &Tables<N>) -> (Vec<Lanes>, Slopes<N>) {
        let (root, blanks, mut total) = (self.shape.root(), self.blanks, None::<Slopes<N>>);
        let zero = |_| {
            let (root_counts, branches) =
                (vec![[0.0; N]; tables.roots.len()], vec![[[0.0; N]; N]; tables.branches.len()]);
            Some(Slopes { root, blanks, root_counts, branches })
        };
        let collect = |share: Slopes<N>| match &mut total {
            None => total = Some(share),
            Some(total) => {
                add(&mut total.root_counts, &share.root_counts);
                add(total.branches.as_flattened_mut(), share.branches.as_flattened());
            }
        };
        (self.walk(tables, zero, collect), total.expect("there is a vector"))
    }
}

#[inline(always)]
pub(crate) fn add<const N: usize>(sums: &mut [[f64; N]], terms: &[[f64; N]]) {
    sums.as_flattened_mut()
        .iter_mut()
        .zip(terms.as_flattened())
        .for_each(|(sum, term)| *sum += term);
}

impl<const N: usize> Observer<N> for Slopes<N> {
    #[inline(always)]
    fn node<S: Simd>(
        &mut self,
        _: S,
        node: usize,
        class: usize,
        _: usize,
        posteriors: &[[Lanes; N]],
    ) {
        if node == self.root {
            for posterior in posteriors {
                for (count, lanes) in self.root_counts[class].iter_mut().zip(posterior) {
                    *count += lanes.0.iter().sum::<f64>();
                }
            }
        }
    }

    #[inline(always)]
    fn branch<S: Simd>(
        &mut self,
        simd: S,
        node: usize,
        class: usize,
        above: (&[[Lanes; N]], Slots),
        below: Operands<N>,
    ) {
        let mut product = [[0.0; N]; N];
        match below {
            Operands::Leaf(masks) if N > 4 => {
                sparse_outer_product(simd, above, (masks, self.blanks), &mut product)
            }
            _ => outer_product(simd, above, below, &mut product),
        }
        // In one sweep, so that its cache misses overlap.
        add(&mut self.branches[node * self.root_counts.len() + class], &product);
    }
}

/// Summed over vectors and lanes, in tiles of four by four that stay in registers.
#[inline(always)]
fn outer_product<S: Simd, const N: usize>(
    simd: S,
    (above, slots): (&[[Lanes; N]], Slots),
    below: Operands<N>,
    product: &mut Square<N>,
) {
    for top in (0..N).step_by(4) {
        for left in (0..N).step_by(4) {
            let mut tile = [zeros::<S, 8>(simd); 2];
            for slot in slots {
                let (above, below) = (&above[slot], below.at(slot));
                for (entry, sum) in tile.as_flattened_mut().iter_mut().enumerate() {
                    *sum = above[top + entry / 4]
                        .load(simd)
                        .mul_add(below.state(simd, left + entry % 4), *sum);
                }
            }
            for (half, &vectors) in tile.iter().enumerate() {
                for (entry, &sum) in sums(vectors).as_slice().iter().enumerate() {
                    product[top + 2 * half + entry / 4][left + entry % 4] = sum;
                }
            }
        }
    }
}

/// The same for a leaf: state by state, over only the vectors that have it.
#[inline(always)]
fn sparse_outer_product<S: Simd, const N: usize>(
    simd: S,
    (above, slots): (&[[Lanes; N]], Slots),
    (masks, blanks): (&[[u8; N]], Blanks),
    product: &mut Square<N>,
) {
    let (mut having, mut lanes) = ([0_u32; N], [u8::MAX; u32::BITS as usize]);
    for slot in slots {
        if blanks == Blanks::Skipped {
            lanes[slot] = !gaps(&masks[slot]);
        }
        for (having, &mask) in having.iter_mut().zip(&masks[slot]) {
            *having |= u32::from(mask & lanes[slot] != 0) << slot;
        }
    }
    for (state, having) in having.into_iter().enumerate() {
        if having == 0 {
            continue;
        }
        let mut column = [zeros::<S, 8>(simd); 3];
        for slot in Slots(having) {
            let allowed = indicator(simd, masks[slot][state] & lanes[slot]);
            for (sum, above) in column.as_flattened_mut().iter_mut().zip(&above[slot]) {
                *sum = above.load(simd).mul_add(allowed, *sum);
            }
        }
        for (rows, &vectors) in product.chunks_mut(8).zip(&column) {
            for (row, &sum) in rows.iter_mut().zip(sums(vectors).as_slice()) {
                row[state] = sum;
            }
        }
    }
}
