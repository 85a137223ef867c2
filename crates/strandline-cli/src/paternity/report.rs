//! A paternity test as a table or as JSON.

use std::io::{self, Write};

use serde_json::{Value as Json, json};
use strandline::fingerprint::paternity::{Case, Finding, Fit, Genotype, Locus, Report, Verdict};

use crate::output::{cell, power_of_ten};

pub(crate) const COLUMNS: &str = "locus\tmother\tchild\tfather\tmaternal\tpaternal\tindex\tremark";

pub(super) fn write_table(
    sink: &mut dyn Write,
    case: &Case,
    report: &Report,
    prior: f64,
) -> io::Result<()> {
    writeln!(sink, "{COLUMNS}")?;
    for (locus, finding) in case.loci().iter().zip(&report.findings) {
        let [mother, child, father] = genotypes(locus);
        let [maternal, paternal] =
            [finding.maternal, finding.paternal].map(|fit| fit.map(fit_name));
        let index = finding.index.map(|index| power_of_ten(index.log10()));
        let cells =
            [mother, child, father, maternal, paternal, index].map(Option::unwrap_or_default);
        writeln!(
            sink,
            "{}\t{}\t{}",
            cell(&locus.name),
            cells.join("\t"),
            remarks(finding, report).join("; ")
        )?;
    }
    let tally = |mismatches: usize, loci: usize| match loci {
        0 => String::new(),
        _ => format!("{} of {loci} fit", loci - mismatches),
    };
    let with_mother = report.findings.iter().filter(|finding| finding.maternal.is_some()).count();
    let maternal = tally(report.maternal_mismatches, with_mother);
    let paternal = tally(report.paternal_mismatches, report.compared);
    write!(sink, "combined\t\t\t\t{maternal}\t{paternal}\t")?;
    match report.evidence {
        None => writeln!(sink, "\t{}", report.verdict),
        Some(evidence) => {
            write!(sink, "{}\t{}", power_of_ten(evidence.log10_index), report.verdict)?;
            match report.verdict {
                // A figure beside a doubt would be read as an answer.
                Verdict::Inconclusive(_) => writeln!(sink),
                _ => writeln!(
                    sink,
                    "; probability {} at a prior of {prior}",
                    probability(evidence.probability)
                ),
            }
        }
    }
}

/// Never rounded to certainty.
fn probability(value: f64) -> String {
    match value {
        ..0.000_001 => "below 0.000001".into(),
        0.999_999.. => "above 0.999999".into(),
        _ => format!("{value:.6}"),
    }
}

pub(super) fn to_json(case: &Case, report: &Report, prior: f64) -> Json {
    let locus = |(locus, finding): (&Locus, &Finding)| {
        let [mother, child, father] = genotypes(locus);
        json!({
            "locus": locus.name,
            "mother": mother,
            "child": child,
            "father": father,
            "maternal": finding.maternal.map(fit_name),
            "paternal": finding.paternal.map(fit_name),
            "index": finding.index,
            "remarks": remarks(finding, report),
        })
    };
    json!({
        "verdict": report.verdict.name(),
        "explanation": report.verdict.to_string(),
        "compared": report.compared,
        "maternal_mismatches": report.maternal_mismatches,
        "paternal_mismatches": report.paternal_mismatches,
        "index": report.evidence.map(|evidence| 10f64.powf(evidence.log10_index)),
        "log10_index": report.evidence.map(|evidence| evidence.log10_index),
        "probability": report.evidence.map(|evidence| evidence.probability),
        "prior": prior,
        "loci": case.loci().iter().zip(&report.findings).map(locus).collect::<Json>(),
    })
}

fn genotypes(locus: &Locus) -> [Option<String>; 3] {
    [locus.mother, locus.child, locus.father].map(|typed| typed.as_ref().map(Genotype::to_string))
}

fn fit_name(fit: Fit) -> String {
    if fit == Fit::Fits { "fits" } else { "mismatch" }.into()
}

fn remarks(finding: &Finding, report: &Report) -> Vec<String> {
    if finding.sex_linked {
        return vec!["left out: on X or Y".into()];
    }
    if finding.paternal.is_none() {
        return vec!["left out: child or father not typed".into()];
    }
    let mut remarks = Vec::new();
    for (parent, fit) in [("mother", finding.maternal), ("father", finding.paternal)] {
        remarks.extend(match fit {
            Some(Fit::Mismatch { steps: Some(1) }) => Some(format!("{parent} is 1 repeat off")),
            Some(Fit::Mismatch { steps: Some(steps) }) => {
                Some(format!("{parent} is {steps} repeats off"))
            }
            Some(Fit::Mismatch { steps: None }) => {
                Some(format!("{parent} is off by part of a repeat"))
            }
            Some(Fit::Fits) | None => None,
        });
    }
    if report.evidence.is_some() && finding.index.is_none() {
        remarks.push("no frequencies, so not in the combined index".into());
    }
    let unlisted =
        |(allele, share): &(_, f64)| format!("{allele} is not listed, taken as {share:.4}");
    remarks.extend(finding.unlisted.iter().map(unlisted));
    remarks
}
