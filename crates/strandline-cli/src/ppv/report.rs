//! The bands as a table or as JSON.

use serde_json::{Value as Json, json};
use strandline::align::Name;
use strandline::ppv::{Band, Panel};

use crate::output::json_name;

/// Names lead each line if there are several pairs.
pub(super) fn table(panels: &[Panel], names: &[Name], has_strands: bool) -> Vec<u8> {
    let mut lines = Vec::new();
    let mut write = |pair: [&[u8]; 2], fields: String, strand: &str| {
        let pair = pair.into_iter().filter(|_| panels.len() > 1);
        let fields: Vec<_> = pair
            .chain([fields.as_bytes()])
            .chain(has_strands.then_some(strand.as_bytes()))
            .collect();
        lines.extend(fields.join(&b'\t'));
        lines.push(b'\n');
    };
    write([b"a", b"b"], "a_start\ta_end\tb_start\tb_end\tmean".into(), "strand");
    for panel in panels {
        for Band { a, b, mean, strand, .. } in &panel.picture.bands {
            let fields =
                format!("{}\t{}\t{}\t{}\t{mean:.4}", a.start + 1, a.end, b.start + 1, b.end);
            write(
                [panel.a, panel.b].map(|index| names[index].as_bytes()),
                fields,
                &strand.to_string(),
            );
        }
    }
    lines
}

/// One pair's keys stand at the top, and several pairs under `pairs`.
pub(super) fn json(panels: &[Panel], names: &[Name], nu: Option<f64>) -> Vec<u8> {
    let band = |Band { a, b, mean, strand, score, .. }: &Band| {
        json!({
            "a_start": a.start + 1, "a_end": a.end, "b_start": b.start + 1, "b_end": b.end,
            "mean": mean, "strand": strand.to_string(), "score": score,
        })
    };
    let pair = |Panel { a, b, picture }: &Panel| {
        let bands: Json = picture.bands.iter().map(band).collect();
        json!({"a": json_name(&names[*a]), "b": json_name(&names[*b]), "period": picture.period, "bands": bands})
    };
    let mut report = match panels {
        [panel] => pair(panel),
        _ => json!({"pairs": panels.iter().map(pair).collect::<Json>()}),
    };
    report["nu"] = json!(nu);
    format!("{report}\n").into()
}
