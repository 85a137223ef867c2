use mutation_models::{Model, MutationMatrix, RateMatrix};
use serde_json::{from_value, json, to_value};

use crate::{assert_all_near, model};

#[test]
fn models_are_stored_as_text_and_checked_again() {
    let model = model("K80{4}+G4{0.5}");
    assert_eq!(to_value(&model).unwrap(), json!("K80{4}+G4{0.5}"));
    assert_eq!(from_value::<Model>(json!("k2p{4}+g{0.5}")).unwrap(), model);
    assert!(from_value::<Model>(json!("K80")).is_err());
}

#[test]
fn matrices_are_stored_as_rows_and_checked_again() {
    let rates = model("HKY{4}+F{0.1,0.2,0.3,0.4}").rate_matrix().clone();
    let step = rates.at(0.3).unwrap();
    let (stored_rates, stored_step) = (to_value(&rates).unwrap(), to_value(&step).unwrap());
    assert_eq!(from_value::<RateMatrix>(stored_rates.clone()).unwrap(), rates);
    let read: MutationMatrix = from_value(stored_step.clone()).unwrap();
    assert_all_near(read.probabilities(), step.probabilities().as_slice(), 1e-15);
    assert!(from_value::<RateMatrix>(stored_step).is_err());
    assert!(from_value::<MutationMatrix>(stored_rates).is_err());
}
