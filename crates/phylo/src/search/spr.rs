//! Lazy subtree pruning and regrafting: each place is scored with no length fitted, and only the
//! best are looked at closely.

use std::sync::Arc;

use super::LEAST_GAIN;
use super::climber::Climber;
use super::graft::{Graft, Station};
use super::lengths::{Arm, SHORTEST_BRANCH};
use super::partials::{Message, Side};
use super::topology::Port;

/// Up to this many branches away, the search goes on past any place that is not `LOST`.
const NEAR: usize = 4;
/// Beyond that and up to here, it goes on only uphill or on the level: a fragment is blind to many branches.
const FARTHEST: usize = 20;
/// In log-likelihood below the present place.
const LOST: f64 = 25.0;
/// How many places have their lengths fitted, of those that are within `PROMISING` of the present one.
const FINALISTS: usize = 2;
const PROMISING: f64 = 5.0;
/// How much a score may be too low, for each unit of the branch's length up to 1. It is of first order in that.
const DOUBT: f64 = 50.0;

/// A branch to graft on.
struct Place<'k, const N: usize> {
    /// Its end nearer to where the subtree was.
    port: Port,
    /// All that lies on that side, without the subtree.
    behind: Side<'k, N>,
    score: f64,
}

/// A node that the search has come to.
struct Arrival<'k, const N: usize> {
    entry: Port,
    /// From all that lies beyond the entry, without the subtree.
    behind: Arc<Message<'k, N>>,
    ahead: Side<'k, N>,
    station: Station,
}

struct Prospect<'a, 'k, const N: usize> {
    climber: &'a Climber<'k, N>,
    graft: Graft<'k, N>,
    present: f64,
}

impl<'k, const N: usize> Prospect<'_, 'k, N> {
    /// Goes along the branch at a port, with what comes from behind at its far end.
    fn arrive(&self, port: Port, behind: Arc<Message<'k, N>>) -> Arrival<'k, N> {
        let ahead = self.climber.side(port);
        let station = self.graft.station(&behind, &ahead);
        Arrival { entry: self.climber.tree.across(port), behind, ahead, station }
    }

    /// The best places beyond a node, best first. `last` is the score of the branch that led to it.
    fn beyond(&self, here: &Arrival<'k, N>, last: f64, depth: usize) -> Vec<Place<'k, N>> {
        let Side::Pair(messages) = &here.ahead else { return Vec::new() };
        let follow = |way: usize| {
            let (port, behind) =
                (here.entry.others()[way], Side::pair(&here.behind, &messages[1 - way]));
            let next =
                self.arrive(port, self.climber.kernels.carry(&behind, self.climber.tables(port)));
            let score = self.graft.score_between(&here.station, &next.station);
            let floor =
                if depth < NEAR { (self.present - LOST).min(last) } else { last - LEAST_GAIN };
            let mut places = match score > floor && depth < FARTHEST {
                true => self.beyond(&next, score, depth + 1),
                false => Vec::new(),
            };
            // A step to the next branch is an interchange, and those are tried anyway.
            let margin = if depth > 1 { PROMISING } else { 0.0 };
            let doubt = DOUBT * self.climber.length(port).min(1.0);
            places.extend((score + doubt > self.present - margin).then_some(Place {
                port,
                behind,
                score,
            }));
            places
        };
        best_of(match depth {
            1 => rayon::join(|| follow(0), || follow(1)),
            _ => (follow(0), follow(1)),
        })
    }
}

fn best_of<'k, const N: usize>(
    (mut places, more): (Vec<Place<'k, N>>, Vec<Place<'k, N>>),
) -> Vec<Place<'k, N>> {
    places.extend(more);
    places.sort_by(|a, b| b.score.total_cmp(&a.score));
    places.truncate(FINALISTS);
    places
}

impl<'k, const N: usize> Climber<'k, N> {
    /// The best places for the subtree beyond a port, once the branch that it leaves has this length.
    fn finalists(&self, stem: Port, healed: f64) -> Vec<Place<'k, N>> {
        let graft = Graft::new(self.kernels, self.message(stem));
        let mut prospect = Prospect { climber: self, graft, present: 0.0 };
        let ([left, right], tables) =
            (stem.others(), self.kernels.tables(healed.max(SHORTEST_BRANCH)));
        let [left, right] = [(left, right), (right, left)].map(|(port, other)| {
            prospect.arrive(port, self.kernels.carry(&self.side(other), &tables))
        });
        prospect.present = prospect.graft.score_between(&left.station, &right.station);
        let explore = |start| prospect.beyond(start, prospect.present, 1);
        best_of(rayon::join(|| explore(&left), || explore(&right)))
    }

    /// Moves the subtree beyond a port of an inner node, with that node, to a better branch if there is
    /// one. Returns the gain.
    pub(super) fn regraft(&mut self, stem: Port) -> Option<f64> {
        self.move_to(stem.node);
        let [left, right] = stem.others();
        let healed = self.tree.length(left) + self.tree.length(right);
        let settled = |mut arms: [Arm<'k, N>; 3]| {
            let [first, second, third] = &mut arms;
            self.kernels.settle(first, [second, third]);
            self.kernels.settle(second, [third, first]);
            let curve = self.kernels.settle(third, [first, second]);
            (curve.ln_likelihood(arms[2].length), arms.map(|arm| arm.length))
        };
        let fit = |Place { port, behind, .. }| {
            let [behind, ahead] =
                [behind, self.side(port)].map(|side| Arm::new(side, self.length(port) / 2.0));
            (settled([Arm::new(self.side(stem), self.length(stem)), behind, ahead]), port)
        };
        let fits = self.finalists(stem, healed).into_iter().map(fit);
        let ((best, lengths), target) = fits.max_by(|((a, _), _), ((b, _), _)| a.total_cmp(b))?;
        let gain = (best > self.ln_likelihood + LEAST_GAIN)
            .then(|| best - settled([stem, left, right].map(|port| self.arm(port))).0)
            .filter(|&gain| gain > LEAST_GAIN)?;

        self.ln_likelihood = best;
        let (old_neighbour, far) = (self.tree.across(left), self.tree.across(target));
        self.tree.connect(old_neighbour, self.tree.across(right), healed);
        self.tree.set_length(stem, lengths[0]);
        self.tree.connect(left, target, lengths[1]);
        self.tree.connect(right, far, lengths[2]);
        self.move_to(stem.node);
        for node in [stem.node, old_neighbour.node, self.tree.across(old_neighbour).node] {
            self.unsettle(node);
        }
        Some(gain)
    }
}
