//! Results as text and as JSON. Exact numbers are JSON strings, which no reader rounds.

use std::fmt::Display;

use serde_json::{Value as Json, json};
use strandline::padic::{Parabola, Slopes};

pub(super) struct Report {
    pub(super) text: String,
    /// An object.
    pub(super) json: Json,
    pub(super) svg: Option<String>,
}

impl Report {
    pub(super) fn slopes(slopes: &Slopes) -> Self {
        let Parabola { first, growth } = slopes.parabola();
        Self::list("slopes", slopes.values()).with(json!({
            "complete": slopes.is_complete(),
            "parabola": { "first": first.to_string(), "growth": growth.to_string() },
            "vertices": slopes.polygon().vertices(),
            "certificate": slopes.certificate(),
        }))
    }

    pub(super) fn statistics(slopes: &Slopes) -> Self {
        let mut rows = vec![("count", slopes.len().to_string())];
        if let Some(found) = slopes.statistics() {
            let exact = [
                ("height", &found.height),
                ("quadratic_term", &found.quadratic_term),
                ("expected_quadratic_term", &found.expected_quadratic_term),
                ("excess_rate", &found.excess_rate),
                ("late_excess_rate", &found.late_excess_rate),
                ("least_deviation", &found.least_deviation),
                ("greatest_deviation", &found.greatest_deviation),
            ];
            rows.extend(exact.map(|(name, value)| (name, value.to_string())));
            rows.extend(
                found.deviation_per_log().map(|ratio| ("deviation_per_log", format!("{ratio:.4}"))),
            );
        }
        rows.push(("contacts", strings(slopes.contacts()).join(",")));
        Self::table(rows)
    }

    /// Leaves out the constant term.
    pub(super) fn series(series: &[impl Display], digits: u32) -> Self {
        Self::list("coefficients", series.iter().skip(1)).with(json!({ "digits": digits }))
    }

    pub(super) fn matrix(rows: &[Vec<impl Display>]) -> Self {
        let rows: Vec<_> = rows.iter().map(strings).collect();
        let text = rows.iter().map(|row| row.join("\t") + "\n").collect();
        Self { text, json: json!({ "matrix": rows }), svg: None }
    }

    pub(super) fn table(rows: Vec<(&str, String)>) -> Self {
        let lines: String = rows.iter().map(|(name, value)| format!("{name}\t{value}\n")).collect();
        Self { text: format!("name\tvalue\n{lines}"), json: rows.into_iter().collect(), svg: None }
    }

    fn list(key: &str, values: impl IntoIterator<Item: Display>) -> Self {
        let values = strings(values);
        let text = values.iter().map(|value| format!("{value}\n")).collect();
        Self { text, json: json!({ key: values }), svg: None }
    }

    /// Adds the keys of an object to the JSON.
    pub(super) fn with(mut self, more: Json) -> Self {
        if let (Json::Object(ours), Json::Object(more)) = (&mut self.json, more) {
            ours.extend(more);
        }
        self
    }
}

fn strings(values: impl IntoIterator<Item: Display>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}
