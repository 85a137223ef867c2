//! Values as the commands write them.

use strandline::align::Name;
use strandline::phylo::Tree;

/// A name as a JSON string.
pub(crate) fn json_name(name: &Name) -> serde_json::Value {
    name.to_string().into()
}

pub(crate) fn newick_line(tree: &Tree) -> Vec<u8> {
    [tree.to_newick(), b"\n".into()].concat()
}

/// Text as one cell of a table.
pub(crate) fn cell(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Ten to any power, to four digits.
pub(crate) fn power_of_ten(exponent: f64) -> String {
    if exponent == f64::NEG_INFINITY {
        return "0".into();
    }
    // From the exponent of the rounded number, since 9.9999 has that of 10.00.
    let whole = (exponent - 0.999_95f64.log10()).floor();
    match whole {
        -2.0..=3.0 => format!("{:.*}", (3.0 - whole) as usize, 10f64.powf(exponent)),
        _ => format!("{:.3}e{whole}", 10f64.powf(exponent - whole)),
    }
}
