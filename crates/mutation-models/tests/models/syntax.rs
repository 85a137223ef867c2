use mutation_models::{Model, ModelError, ModelSpec, PamlError, Parameter};
use proptest::prelude::*;

use crate::{assert_all_near, assert_near, model, seeded};

const LG_FILE: &str = include_str!("../../matrices/LG.dat");

#[test]
fn aliases_and_defaults_are_written_out() {
    for (given, written) in [
        ("jc69", "JC"),
        ("K2P", "K80"),
        ("f81", "F81+F"),
        ("hky85+g", "HKY+F+G4"),
        ("TrN{2/3}+G8+i+fo", "TN{2,3}+FO+I+G8"),
        (" rev + FQ + G{ 1e+1 } ", "GTR+F{0.25,0.25,0.25,0.25}+G4{10}"),
        ("DAYHOFF+F", "Dayhoff+F"),
    ] {
        assert_eq!(given.parse::<ModelSpec>().unwrap().to_string(), written);
    }
    assert_eq!(format!("{:.2}", model("K80{3.14159}")), "K80{3.14}");
}

#[test]
fn errors_say_what_to_mend() {
    for (text, advice) in [
        ("", "unknown model \"\""),
        ("BLOSUM", "the models are JC, K80"),
        ("JC+R4", "unknown suffix +R4"),
        ("JC+G0", "+G1 to +G64"),
        ("HKY{4", "numbers in braces"),
        ("HKY{4}x", "numbers in braces"),
        ("GTR{1,2}", "GTR takes 5 value(s) in braces, but has 2"),
        ("UNREST", "takes 11"),
        ("LG+F{0.5,0.5}", "F takes 20"),
        ("JC+G+G", "only once"),
        ("K80{nan}", "the rates must lie between"),
        ("JC+I{1}", "(+I) must lie between"),
        ("F81+F{0,0.5,0.25,0.25}", "(+F) must lie between"),
        ("F81+F{0.5,0.5,0.5,0.5}", "sum to 2"),
        ("GTR{0,0,0,0,0}+FQ", "can never become others"),
        ("HKY+G", "for the rates and the frequencies (+F) and the gamma shape (+G)"),
    ] {
        let message = text.parse::<Model>().unwrap_err().to_string();
        assert!(message.contains(advice), "{text}: {message}");
    }
    assert_eq!(
        "LG+I".parse::<Model>(),
        Err(ModelError::Incomplete(vec![Parameter::InvariantShare]))
    );
}

#[test]
fn rates_are_in_iqtrees_order() {
    let rates =
        |text: &str| model(&format!("{text}+F{{0.1,0.2,0.3,0.4}}")).rate_matrix().rates().clone();
    assert_eq!(rates("HKY{4}"), rates("GTR{1,4,1,1,4}"));
    assert_eq!(rates("TN{2,3}"), rates("GTR{1,2,1,1,3,1}"));
    let gtr = rates("GTR{2,3,4,5,6}");
    let relative = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3)].map(|at| gtr[at] / gtr[(2, 3)]);
    assert_all_near(&relative, &[1.0, 2.25, 4.0, 3.75, 6.0], 1e-14);
}

#[test]
fn a_paml_file_is_a_base_for_suffixes() {
    let file = LG_FILE.replace('\n', "\r\n") + "Ala Arg Asn 3 \u{e9}";
    let spec = ModelSpec::read_paml(file.as_bytes()).unwrap();
    let read = spec.with_suffixes("+G4{0.5}").unwrap().to_model().unwrap();
    assert_eq!(read.at(0.3), model("LG+G4{0.5}").at(0.3));
    assert_near(read.frequencies()[0], 0.079066, 1e-6);
    assert_eq!(model(&read.to_string()), read);
    assert_eq!(spec.with_suffixes("+F").unwrap().missing(), [Parameter::Frequencies]);
    assert_eq!(spec.with_suffixes("").unwrap(), spec);

    let error = |text: &str| ModelSpec::read_paml(text.as_bytes()).unwrap_err();
    assert!(matches!(error("1 2\n3"), PamlError::TooShort(3)));
    assert!(matches!(error("1\n2 -3"), PamlError::NotANumber { line: 2, .. }));
    assert!(matches!(error(&"1 ".repeat(210)), PamlError::Model(ModelError::FrequencySum(_))));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn values_read_back_equal(kappa in 1e-9..1e3, share in 0.0..0.99, shape in 0.01..50.0) {
        let given = model(&format!("K80{{{kappa:e}}}+G3{{{shape:e}}}+I{{{share:e}}}"));
        prop_assert_eq!((given.gamma_shape(), given.invariant_share()), (Some(shape), share));
        prop_assert_eq!(model(&given.to_string()), given);
    }

    #[test]
    fn any_text_is_refused_or_reads_back(text in r"(JC|hky|LG|é)(\+[FGIO4]{0,2}|\{[-0-9.,e]{0,3}\}|[{}+ ]){0,3}") {
        if let Ok(spec) = text.parse::<ModelSpec>() {
            prop_assert_eq!(spec.to_string().parse(), Ok(spec));
        }
    }
}
