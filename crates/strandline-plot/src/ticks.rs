//! Round numbers along a range.

/// The multiples of 1, 2 or 5 times a power of ten in `low..=high`: at most `intervals + 1`.
///
/// The range must be finite, and wide enough for `f64` to tell the ticks apart.
pub(crate) fn round_values(low: f64, high: f64, intervals: f64) -> Vec<f64> {
    let least_step = (high - low) / intervals;
    let exponent = least_step.log10().floor() as i32;
    let power = 10_f64.powi(exponent);
    let factor = [1, 2, 5].into_iter().find(|&n| f64::from(n) * power >= least_step).unwrap_or(10);
    let step = f64::from(factor) * power;
    ((low / step).floor() as i64..=(high / step).ceil() as i64)
        // Going through text gives 0.3, where multiplying gives 0.30000000000000004.
        .filter_map(|multiple| format!("{}e{exponent}", multiple * i64::from(factor)).parse().ok())
        .filter(|value| (low..=high).contains(value))
        .collect()
}

/// The shortest text that denotes `value`, with an exponent only when it is extreme.
pub(crate) fn label(value: f64) -> String {
    let is_moderate = value == 0.0 || (1e-6..1e15).contains(&value.abs());
    if is_moderate { value.to_string() } else { format!("{value:e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_inside_the_range() {
        assert_eq!(round_values(987.0, 1432.0, 5.0), [1000.0, 1100.0, 1200.0, 1300.0, 1400.0]);
        assert_eq!(round_values(-0.1, 0.35, 5.0), [-0.1, 0.0, 0.1, 0.2, 0.3]);
        assert_eq!(
            round_values(0.0, 9e-20, 2.0).into_iter().map(label).collect::<Vec<_>>(),
            ["0", "5e-20"]
        );
    }
}
