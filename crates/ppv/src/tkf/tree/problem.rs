//! Sequences on a tree, ready to be summed over.

use phylo::NameMismatch;
use seqalign_core::{Progress, Record};

use super::columns::{Histories, weights};
use super::lattice::{Axis, Lattice, Place};
use super::prefixes::{Line, Recursion};
use super::{MAX_TREE_LENGTH, Tkf91Tree};
use crate::error::{Result, check_sequence, check_size};
use crate::tkf::Branch;
use crate::wide::Wide;

pub(super) struct Problem {
    /// The longest comes last, so that lines are long and few.
    axes: Vec<Axis>,
    pub(super) lattice: Lattice,
}

/// A sum over all axes but two. The first record's positions are the rows.
pub(super) struct Projection {
    pub(super) records: (usize, usize),
    pub(super) values: Vec<f32>,
}

impl Problem {
    pub(super) fn new(tkf: &Tkf91Tree, records: &[Record]) -> Result<Self> {
        let names = records.iter().map(|record| &record.name);
        NameMismatch::check(("the tree", tkf.tree.leaf_names()?), ("the input", names))
            .map_err(phylo::LeafError::from)?;
        check_size(
            "sequences for this tree",
            records.len() as u64,
            tkf.tree.leaves().count() as u64,
            "give each its own name",
        )?;
        let mut order: Vec<_> = records.iter().enumerate().collect();
        order.sort_by_key(|(_, record)| record.sequence.len());
        let (mut axes, mut stride) = (Vec::new(), 1);
        for (index, Record { name, sequence, .. }) in order {
            check_sequence(tkf.model.alphabet(), sequence)?;
            check_size(
                "letters in a sequence on a tree",
                sequence.len() as u64,
                MAX_TREE_LENGTH as u64,
                "compare pairs",
            )?;
            let leaf =
                tkf.tree.leaves().find(|leaf| leaf.name() == Some(name)).expect("the names agree");
            let axis = Axis::new(index, leaf.id(), sequence, stride);
            stride *= axis.letters.len() + 1;
            axes.push(axis);
        }
        Ok(Self { lattice: Lattice::new(&axes, tkf.band)?, axes })
    }

    fn sweep(
        &self,
        tkf: &Tkf91Tree,
        axes: &[Axis],
        is_kept: bool,
        visit: impl FnMut(Place, &Line),
        progress: &mut Progress,
    ) -> Result<(Wide, Vec<Vec<Line>>)> {
        let mut steps = weights(tkf, axes, Histories::All)?;
        // Residues that reach no leaf may stand anywhere, any number of times.
        let unseen = -steps[0].recip();
        steps.iter_mut().for_each(|step| *step *= unseen);
        let crate::Parameters { lambda, mu, time } = tkf.parameters;
        let lengths = tkf.tree.preorder().skip(1).map(|node| time * node.length().unwrap_or(0.0));
        let no_birth: f64 =
            lengths.map(|length| 1.0 - Branch::new(lambda * length, mu * length).birth).product();
        let origin = (mu - lambda) / mu * no_birth * unseen;

        let recursion = Recursion {
            lattice: &self.lattice,
            axes,
            steps: &steps,
            origin,
            level: tkf.level.into(),
        };
        let waves = recursion.run(is_kept, visit, progress)?;
        let corner =
            waves.last().and_then(|wave| wave.last()).map(|line| line.get(line.span.end - 1));
        let total =
            corner.filter(|total| total.mantissa > 0.0).ok_or(crate::PpvError::Impossible)?;
        Ok((total, waves))
    }

    pub(super) fn ln_joint(&self, tkf: &Tkf91Tree, progress: &mut Progress) -> Result<f64> {
        Ok(self.sweep(tkf, &self.axes, false, |_, _| {}, progress)?.0.ln())
    }

    /// A homologous column cuts every node's sequence in two, so its chance is that of the prefixes,
    /// times its own weight, times that of the suffixes.
    pub(super) fn projections(
        &self,
        tkf: &Tkf91Tree,
        progress: &mut Progress,
    ) -> Result<Vec<Projection>> {
        let (total, prefixes) = self.sweep(tkf, &self.axes, true, |_, _| {}, progress)?;
        let columns = weights(tkf, &self.axes, Histories::Homologous)?;
        let share =
            Wide::from(tkf.parameters.mu / (tkf.parameters.mu - tkf.parameters.lambda)) / total;
        let mut planes = Vec::new();
        for (p, q) in (0..self.axes.len()).flat_map(|p| (0..self.axes.len()).map(move |q| (p, q))) {
            if self.axes[p].record < self.axes[q].record {
                planes.push((p, q, vec![0.0_f64; self.axes[p].len() * self.axes[q].len()]));
            }
        }
        let (last, outer) = self.axes.split_last().expect("there are axes");
        let add = |after: Place, suffixes: &Line| {
            let (mut at, mut code) = ([0; 4], 0);
            for (index, axis) in outer.iter().enumerate() {
                let Some(position) = axis.len().checked_sub(after[index] + 1) else { return };
                (at[index], code) = (position, code + axis.codes[position + 1]);
            }
            let Some((wave, number)) = self.lattice.find([at[0], at[1], at[2]]) else { return };
            let before = &prefixes[wave][number];
            for position in before.span.start..before.span.end.min(last.len()) {
                let column = share * columns[code + last.codes[position + 1]];
                let chance =
                    (before.get(position) * column * suffixes.get(last.len() - 1 - position))
                        .in_units_of(0);
                at[outer.len()] = position;
                for (p, q, plane) in &mut planes {
                    plane[at[*p] * self.axes[*q].len() + at[*q]] += chance;
                }
            }
        };
        let reversed: Vec<_> = self.axes.iter().map(Axis::reversed).collect();
        self.sweep(tkf, &reversed, false, add, progress)?;

        let project = |(p, q, plane): (usize, usize, Vec<f64>)| Projection {
            records: (self.axes[p].record, self.axes[q].record),
            values: plane.into_iter().map(|chance| chance.clamp(0.0, 1.0) as f32).collect(),
        };
        let mut projections: Vec<_> = planes.into_iter().map(project).collect();
        projections.sort_by_key(|projection| projection.records);
        Ok(projections)
    }
}
