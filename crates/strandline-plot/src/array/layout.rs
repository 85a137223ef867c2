//! Which row and column each panel has, and how large those are.

use std::collections::BTreeMap;

use ppv::Array;
use seqalign_core::Name;

use crate::axis::Axis;

/// The length of the longer side, unless the panels would then be too small.
const SIDE: f64 = 720.0;
const LEAST_MEAN_PANEL: f64 = 160.0;
const LEAST_PANEL: f64 = 100.0;
pub(super) const GAP: f64 = 16.0;

/// A sequence, as a row or a column of panels.
#[derive(Debug, Clone)]
pub(super) struct Track<'a> {
    pub(super) name: &'a Name,
    length: usize,
    pub(super) values: usize,
}

#[derive(Debug, Clone)]
pub(super) struct Layout<'a> {
    pub(super) rows: Vec<Track<'a>>,
    pub(super) columns: Vec<Track<'a>>,
    /// Each array with its row and column.
    pub(super) panels: Vec<(usize, usize, &'a Array)>,
}

type Numbered<'a> = (usize, &'a Name);

impl<'a> Layout<'a> {
    /// From at least one array, each with its two sequences.
    pub(super) fn new(arrays: Vec<(Numbered<'a>, Numbered<'a>, &'a Array)>) -> Self {
        let (mut rows, mut columns) = (BTreeMap::new(), BTreeMap::new());
        let add =
            |tracks: &mut BTreeMap<usize, Track<'a>>, (index, name), length, values: usize| {
                let track = tracks.entry(index).or_insert(Track { name, length, values });
                track.values = track.values.max(values);
            };
        for &(a, b, array) in &arrays {
            add(&mut rows, a, array.lengths().0, array.rows());
            add(&mut columns, b, array.lengths().1, array.columns());
        }
        let place =
            |&((a, _), (b, _), array)| (rows.range(..a).count(), columns.range(..b).count(), array);
        let panels = arrays.iter().map(place).collect();
        Self {
            rows: rows.into_values().collect(),
            columns: columns.into_values().collect(),
            panels,
        }
    }

    pub(super) fn first_column(&self, row: usize) -> usize {
        self.panels.iter().filter(|panel| panel.0 == row).map(|panel| panel.1).min().unwrap_or(0)
    }

    /// An axis for each track, from `start` on. All have one scale, but for the very short.
    pub(super) fn axes(&self, tracks: &[Track], mut start: f64) -> Vec<Axis> {
        let total = |tracks: &[Track]| tracks.iter().map(|track| track.length).sum::<usize>();
        let side = SIDE.max(LEAST_MEAN_PANEL * self.rows.len().max(self.columns.len()) as f64);
        let scale = side / total(&self.rows).max(total(&self.columns)) as f64;
        let axis = |track: &Track| {
            let pixels = start..start + (scale * track.length as f64).max(LEAST_PANEL).round();
            start = pixels.end + GAP;
            Axis::spanning(0.5..track.length as f64 + 0.5, pixels).of_integers()
        };
        tracks.iter().map(axis).collect()
    }
}
