//! `strandline slopes`.

use clap::{Args, ValueEnum};
use serde_json::json;
use strandline::padic::{AtkinU, Basis, Character, Koike, PadicError, Prime, Space};

use super::SlopeOptions;
use super::report::Report;
use crate::Common;
use crate::failure::Failure;
use crate::terminal::Progress;

/// Proved slopes of U on overconvergent modular forms of tame level 1.
///
/// Writes the first N slopes on cusp forms, one a line, in increasing order and with multiplicity.
/// The valuation of p is 1. With --json, the certificate comes too.
#[derive(Args)]
pub(crate) struct Options {
    /// The prime
    #[arg(short, long, value_name = "P")]
    prime: u64,
    /// The weight: even, and of either sign
    #[arg(short = 'k', long, value_name = "K", allow_negative_numbers = true)]
    weight: i64,
    /// How many slopes, coefficients or rows
    #[arg(short = 'n', long, value_name = "N")]
    count: usize,
    /// Take all forms, not only cusp forms: there is one more slope 0
    #[arg(long)]
    full: bool,
    /// The basis of the matrix [default: hauptmodul if the prime has one]
    #[arg(long, value_enum)]
    basis: Option<BasisName>,
    /// Write coefficients 1 to N of det(1 - tU) modulo p^M in place of the slopes
    #[arg(long, value_name = "M", group = "instead")]
    series: Option<u32>,
    /// Take that series from Koike's trace formula; the time grows as p^N
    #[arg(long, requires = "series", conflicts_with_all = ["basis", "entries"])]
    koike: bool,
    /// Write N rows and columns of the matrix modulo p^M in place of the slopes
    #[arg(long, value_name = "M", group = "instead")]
    entries: Option<u32>,
    #[command(flatten)]
    slopes: SlopeOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum BasisName {
    /// For p = 2, 3, 5, 7 and 13
    Hauptmodul,
    /// For p >= 5
    Katz,
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let about = json!({ "p": options.prime, "weight": options.weight, "space": options.space() });
    options.slopes.write(common, || Ok(options.report()?.with(about)))
}

impl Options {
    fn space(&self) -> Space {
        if self.full { Space::Full } else { Space::Cuspidal }
    }

    fn report(&self) -> Result<Report, PadicError> {
        let (prime, count, progress) =
            (Prime::new(self.prime)?, self.count, Progress::new("steps"));
        if let (Some(digits), true) = (self.series, self.koike) {
            let koike = Koike::new(prime, self.weight, Character::Trivial, self.space())?;
            return Ok(Report::series(&koike.series(count, digits, progress.callback())?, digits));
        }
        let u = AtkinU::new(prime, self.weight)?
            .with_space(self.space())
            .with_method(self.slopes.method());
        let u = u.with_basis(match self.basis {
            None => u.basis(),
            Some(BasisName::Hauptmodul) => Basis::Hauptmodul,
            Some(BasisName::Katz) => Basis::Katz,
        })?;
        Ok(if let Some(digits) = self.series {
            Report::series(&u.series(count, digits, progress.callback())?, digits)
        } else if let Some(digits) = self.entries {
            Report::matrix(&u.matrix(count, digits, progress.callback())?)
                .with(json!({ "digits": digits }))
        } else {
            let forms = if self.full { "all forms" } else { "cusp forms" };
            let title = format!("U for p = {prime} on {forms} of weight {}", self.weight);
            self.slopes.report(&u.slopes(count, progress.callback())?, &title)
        })
    }
}
