//! Results through serde.

use ppv::{Array, Picture, Resolution, SparsePosterior};
use seqalign_core::no_progress;

use crate::repeats::{dna_repeats, rich_pair};
use crate::tkf::tkf;

#[test]
fn results_read_back_and_broken_ones_do_not() {
    let (a, b) = rich_pair(300, 1);
    let picture = dna_repeats().picture(&a, &b, Resolution::Pixels(9), no_progress).unwrap();
    let read: Picture = serde_json::from_value(serde_json::to_value(&picture).unwrap()).unwrap();
    assert_eq!(read, picture);
    let posterior = tkf("JC", 0.1, 0.11, 0.3).posterior(&a, &b, 0.1, no_progress).unwrap();
    assert_eq!(
        serde_json::from_str::<SparsePosterior>(&serde_json::to_string(&posterior).unwrap())
            .unwrap(),
        posterior
    );

    assert!(
        serde_json::from_str::<Array>(r#"{"lengths":[2,2],"steps":[1,0],"values":[]}"#).is_err()
    );
    assert!(
        serde_json::from_str::<SparsePosterior>(r#"{"columns":1,"starts":[0,3],"entries":[]}"#)
            .is_err()
    );
}
