//! `strandline paternity`.

mod report;

use clap::Args;
use strandline::fingerprint::paternity::{
    Case, Columns, Frequencies, Mutation, Paternity, PaternityError, Role, TableError,
};

pub(crate) use self::report::COLUMNS;
use crate::Common;
use crate::failure::Failure;
use crate::input::Source;
use crate::output::{Data, Output};

/// Test paternity from STR genotypes, with or without the mother.
///
/// Lists how each parent fits at each locus and, given allele frequencies, the paternity index. The
/// last row has the verdict: supported, not excluded, inconclusive or excluded. The alternative is
/// always an unrelated man.
#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Options {
    /// CSV or TSV with the columns locus, mother, child and father, or a row for each person; - is standard input
    #[arg(value_parser = Source::parser())]
    genotypes: Source,
    /// The columns locus, allele and frequency, or allele and one for each locus
    #[arg(long, value_name = "FILE", value_parser = Source::parser())]
    frequencies: Option<Source>,
    /// The mother's heading or sample name
    #[arg(long, value_name = "NAME")]
    mother: Option<String>,
    /// The child's heading or sample name
    #[arg(long, value_name = "NAME")]
    child: Option<String>,
    /// The alleged father's heading or sample name
    #[arg(long, value_name = "NAME")]
    father: Option<String>,
    /// Test father and child alone, whoever else is in the table
    #[arg(long, conflicts_with = "mother")]
    no_mother: bool,
    /// The chance that a father's allele mutates
    #[arg(long, value_name = "P", default_value_t = Mutation::default().paternal_rate)]
    paternal_rate: f64,
    /// The chance that a mother's allele mutates
    #[arg(long, value_name = "P", default_value_t = Mutation::default().maternal_rate)]
    maternal_rate: f64,
    /// How much rarer each further repeat makes a mutation
    #[arg(long, value_name = "R", default_value_t = Mutation::default().step_ratio)]
    step_ratio: f64,
    /// The least frequency of an allele that the table lacks
    #[arg(long, value_name = "P", default_value_t = Paternity::UNLISTED_FREQUENCY)]
    unlisted_frequency: f64,
    /// The probability of paternity before the test
    #[arg(long, value_name = "P", default_value_t = Paternity::PRIOR)]
    prior: f64,
}

impl Options {
    fn case(&self) -> Result<Case, Failure> {
        let mut columns = Columns::default();
        for (role, name) in
            [(Role::Mother, &self.mother), (Role::Child, &self.child), (Role::Father, &self.father)]
        {
            if let Some(name) = name {
                columns = columns.with_name(role, name);
            }
        }
        let columns = columns.with_mother(!self.no_mother);
        self.genotypes.read(|bytes| {
            Case::read(bytes, &columns).map_err(|error| match &error {
                TableError::MissingPerson { role, .. } | TableError::SeveralPeople { role, .. } => {
                    format!("{error} (--{role} NAME)")
                }
                TableError::UnknownPerson(_) => format!("{error} (--mother NAME or --no-mother)"),
                _ => error.to_string(),
            })
        })
    }
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let mut output = Output::sparing(common, &[Data::Genotypes])?;
    let case = options.case()?;
    let frequencies = options.frequencies.as_ref().map(|source| source.read(Frequencies::read));
    let frequencies = frequencies.transpose()?;

    let &Options { paternal_rate, maternal_rate, step_ratio, .. } = options;
    let test = Paternity::new(&case)
        .with_mutation(Mutation { paternal_rate, maternal_rate, step_ratio })
        .with_unlisted_frequency(options.unlisted_frequency)
        .with_prior(options.prior);
    let test = frequencies.iter().fold(test, Paternity::with_frequencies);
    let found = test.run().map_err(|error| match (&error, &options.frequencies) {
        (PaternityError::Parameter { .. }, _) => Failure::Usage(error.to_string()),
        (PaternityError::NoFrequencies, Some(source)) => Failure::about(source, error),
        _ => Failure::about(&options.genotypes, error),
    })?;
    output.write_with(|sink| match common.json {
        true => writeln!(sink, "{}", report::to_json(&case, &found, options.prior)),
        false => report::write_table(sink, &case, &found, options.prior),
    })?;
    output.finish()
}
