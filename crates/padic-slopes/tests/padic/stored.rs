//! Stored values read back, and are checked again.

use padic_slopes::{
    AtkinU, Character, Corg, Koike, Matrix, Method, NewtonPolygon, Prime, Slopes, Space,
    no_progress,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json, to_value};

use crate::{atkin, corg, prime};

/// The value reads back, but not with one part replaced.
fn check<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(
    value: T,
    part: &str,
    spoilt: Value,
) {
    let mut stored = to_value(&value).unwrap();
    assert_eq!(from_value::<T>(stored.clone()).unwrap(), value);
    *stored.pointer_mut(part).unwrap() = spoilt;
    assert!(from_value::<T>(stored).is_err(), "{value:?} at {part}");
}

#[test]
fn checked_types_are_checked_again() {
    check::<Prime>(prime(7), "", json!(9));
    check::<AtkinU>(atkin(11, 2), "/basis", json!("hauptmodul"));
    check::<AtkinU>(
        atkin(3, 2).with_space(Space::Full).with_method(Method::Fast),
        "/weight",
        json!(3),
    );
    check::<Koike>(
        Koike::new(prime(2), 1, Character::Minus4, Space::Full).unwrap(),
        "/prime",
        json!(3),
    );
    check::<Corg>(corg(3, "(x - 1/2)/(1 - 3xy)").with_method(Method::Simple), "/prime", json!(2));
    check::<Matrix>(Matrix::new([[1, 2], [3, 4]]).unwrap(), "/1", json!([]));
    check::<NewtonPolygon>(
        NewtonPolygon::of_polynomial(prime(2), [1, 1, 4]).unwrap(),
        "/1/1",
        json!(2),
    );
    for method in [Method::Fast, Method::Simple] {
        let slopes = atkin(3, 0).with_method(method).slopes(5, no_progress).unwrap();
        check::<Slopes>(slopes.clone(), "/count", json!(500));
        check::<Slopes>(slopes, "/parabola/growth", json!([4, 1]));
    }
}
