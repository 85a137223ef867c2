//! Sums over all alignments: TKF91, pair-HMM posteriors, and pictures in which every repeat shows.
