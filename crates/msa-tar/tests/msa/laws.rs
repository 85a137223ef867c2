//! What holds for any input.

use std::ops::ControlFlow;

use msa_tar::{GuideTree, MsaError};

use crate::*;

fn any_aligner() -> impl Strategy<Value = MsaAligner> {
    let guides = vec![GuideTree::Single, GuideTree::Upgma, GuideTree::Nj];
    let tar = prop::option::weighted(0.8, (0..40_usize, 0.0..3.0_f32));
    (prop::sample::select(&MODES[..]), prop::sample::select(guides), tar).prop_map(
        |(mode, guide, tar)| {
            let tar = tar.map(|(reach, trade)| msa_tar::Tar::new(reach, trade).unwrap());
            MsaAligner::default().with_mode(mode).with_guide(guide).with_tar(tar)
        },
    )
}

fn assert_holds(msa: &Msa, records: &[Record]) {
    assert_eq!(msa.alignment.records(), records);
    assert_eq!(part(&msa.alignment, 0..records.len()), msa.alignment, "a column is all gaps");
    assert_eq!(
        msa.confidence.as_ref().map(Vec::len),
        (msa.mode == MsaMode::Accurate).then_some(msa.alignment.columns())
    );
    assert!(msa.confidence.iter().flatten().all(|value| (0.0..=1.0).contains(value)));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_rows_are_the_input_and_the_tree_leads_back_to_them(records in any_family(), aligner in any_aligner()) {
        let msa = aligner.align(&records, no_progress)?;
        assert_holds(&msa, &records);
        assert_holds(&aligner.polish(&msa.alignment, no_progress)?, &records);
        prop_assert_eq!(&aligner.guide_tree(&records, no_progress)?, &msa.guide_tree);

        let saved = phylo::Tree::read_newick(&msa.guide_tree.to_newick()[..])?;
        let guided = aligner.with_guide(GuideTree::Given(saved));
        prop_assert_eq!(guided.align(&records, no_progress)?, msa);
    }

    #[test]
    fn adding_and_merging_keep_the_given_columns(records in any_family(), aligner in any_aligner(), split in 1..12_usize) {
        let (ours, theirs) = records.split_at(split.min(records.len()));
        let first = align(MsaMode::Fast, ours).alignment;
        let added = aligner.add(&first, theirs, no_progress)?;
        assert_holds(&added, &records);
        prop_assert_eq!(&part(&added.alignment, 0..ours.len()), &first);

        if !theirs.is_empty() {
            let second = align(MsaMode::Fast, theirs).alignment;
            let merged = aligner.merge(&first, &second, no_progress)?;
            assert_holds(&merged, &records);
            prop_assert_eq!(part(&merged.alignment, 0..ours.len()), first);
            prop_assert_eq!(part(&merged.alignment, ours.len()..records.len()), second);
        }
    }

    #[test]
    fn copies_get_the_same_row_and_case_changes_nothing(family in any_family(), mode in prop::sample::select(&MODES[..])) {
        let plain: Vec<_> = family.iter().chain(&family[..1]).map(|record| record.sequence.as_str()).collect();
        let upper: Vec<_> = plain.iter().map(|text| text.to_uppercase()).collect();
        let alphabet = family[0].sequence.alphabet();
        let (found, expected) = (align(mode, &records(alphabet, &plain)), align(mode, &records(alphabet, &upper)));
        let rows = texts(&found.alignment);
        prop_assert_eq!(rows[0], rows[family.len()]);
        prop_assert_eq!(rows.iter().map(|row| row.to_uppercase()).collect::<Vec<_>>(), texts(&expected.alignment));
    }
}

#[test]
fn a_tied_gap_sits_as_far_left_as_it_can() {
    let flank = simulate("JC", 1, 900, 0.1).records()[0].sequence.to_string();
    for length in (10..900).step_by(37) {
        let row = |run: &str| [&flank[..length], "C", run, "G", &flank[length..]].concat();
        let msa =
            align(MsaMode::Fast, &records(&Alphabet::dna(), &[row("AAAAAAA"), row("AAAAAA")]));
        assert_eq!(texts(&msa.alignment)[1], row("-AAAAAA"));
    }
}

#[test]
fn threads_change_nothing() {
    let records = simulate("LG", 300, 40, 0.1).records();
    for mode in MODES {
        let [one, three] = [1, 3].map(|threads| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| align(mode, &records))
        });
        assert_eq!(one, three);
    }
}

#[test]
fn progress_rises_to_its_total_and_can_cancel_at_any_report() {
    let records = simulate("JC", 6, 30, 0.1).records();
    for aligner in [aligner(MsaMode::Accurate), aligner(MsaMode::Fast).with_guide(GuideTree::Nj)] {
        let mut reports = Vec::new();
        let note = |done, total| {
            reports.push((done, total));
            ControlFlow::Continue(())
        };
        aligner.align(&records, note).unwrap();
        assert!(reports.is_sorted() && reports.last() == Some(&(1000, 1000)), "{reports:?}");
        for last in 0..reports.len() {
            let mut left = 0..last;
            let stop =
                |_, _| left.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
            assert_eq!(aligner.align(&records, stop), Err(MsaError::Cancelled));
        }
    }
}

#[test]
fn headers_and_missing_cells_are_kept() {
    let given =
        seqalign_core::io::SequenceFile::read(&b">a first\nAC?-gu\n>b second\nACG-GU\n"[..])
            .unwrap();
    let new = seqalign_core::io::read_records(&b">c third\nACGGT\n"[..], &Alphabet::dna()).unwrap();
    let msa = MsaAligner::default()
        .add(&given.into_alignment(&Alphabet::dna()).unwrap(), &new, no_progress)
        .unwrap();
    assert_eq!(texts(&msa.alignment), ["AC?gu", "ACGGU", "ACGGT"]);
    let headers = msa.alignment.rows().iter().map(|row| row.header().to_string());
    assert_eq!(headers.collect::<Vec<_>>(), ["a first", "b second", "c third"]);
}

#[test]
fn the_automatic_mode_goes_by_size() {
    let mode = |count: usize, length: usize| {
        let text = &simulate("JC", 1, length, 0.1).records()[0].sequence.to_string();
        align(MsaMode::Auto, &records(&Alphabet::dna(), &vec![text; count])).mode
    };
    assert_eq!(
        [mode(500, 10), mode(501, 10), mode(2, 10_500)],
        [MsaMode::Accurate, MsaMode::Fast, MsaMode::Fast]
    );
}

#[cfg(feature = "serde")]
#[test]
fn settings_and_results_read_back_and_are_checked() {
    let scoring = Some(msa_tar::MsaScoring::standard(&Alphabet::dna()).unwrap());
    let aligner = MsaAligner::default()
        .with_scoring(scoring)
        .with_guide(GuideTree::Given("((0,1),2);".parse().unwrap()));
    let msa =
        aligner.align(&records(&Alphabet::dna(), &["ACGT", "AGT", "ACT"]), no_progress).unwrap();
    let stored = serde_json::to_string(&(&aligner, &msa)).unwrap();
    assert_eq!(serde_json::from_str::<(MsaAligner, Msa)>(&stored).unwrap(), (aligner, msa));
    assert!(serde_json::from_str::<MsaAligner>(r#"{"tar": {"reach": 3, "trade": -1}}"#).is_err());
}

#[test]
fn every_simd_level_gives_the_same_result() {
    let globins = &include_bytes!("../../../../examples/data/globins45.fa")[..];
    let records = seqalign_core::io::read_records(globins, &Alphabet::protein()).unwrap();
    for mode in MODES {
        let expected = align(mode, &records);
        for level in seqalign_core::SimdLevel::supported() {
            let found = aligner(mode).with_simd_level(level).align(&records, no_progress);
            assert_eq!(found.unwrap(), expected, "{mode} at {level}");
        }
    }
}

#[test]
fn short_sequences_are_not_laid_end_to_end_to_spare_their_gaps() {
    for mode in MODES {
        for (alphabet, rows) in [
            (Alphabet::dna(), &["A", "A", "C"][..]),
            (Alphabet::dna(), &["AAA", "CCC"]),
            (Alphabet::dna(), &["CCCCCGATTACCCCC", "-----GATTA-----"]),
            (Alphabet::protein(), &["W", "W", "D"]),
        ] {
            let letters: Vec<_> = rows.iter().map(|row| row.replace('-', "")).collect();
            let msa = align(mode, &records(&alphabet, &letters));
            assert_eq!(texts(&msa.alignment), rows, "{mode}");
        }
    }
}
