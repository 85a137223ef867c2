//! `strandline corg`.

use std::error::Error;
use std::io::Read;

use clap::Args;
use serde_json::json;
use strandline::align::io::Lines;
use strandline::padic::{
    AtkinU, BigRational, Corg, EntryBound, PadicError, Prime, RationalFunction,
};

use super::SlopeOptions;
use super::report::Report;
use crate::Common;
use crate::failure::Failure;
use crate::input::Source;
use crate::terminal::{Progress, note};

/// Longer formulas are cut short in messages and titles.
const LONGEST_LABEL: usize = 48;

/// Proved slopes of a compact operator with rational generation.
///
/// The matrix entry m(i, j) is the coefficient of x^i y^j in a rational function, such as
/// '1/(1 - 3x - y)'. Writes the first N slopes, one a line; an operator of finite rank may have
/// fewer. With --times, --scale and --plus, the operator is C (OPERATOR times ...) plus ....
#[derive(Args)]
pub(crate) struct Options {
    /// A formula in x and y; @FILE or - to read one; or U:K for U on cusp forms of weight K
    #[arg(allow_hyphen_values = true)]
    operator: String,
    /// The prime
    #[arg(short, long, value_name = "P")]
    prime: u64,
    /// How many slopes, coefficients or rows
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    count: usize,
    /// Multiply by this matrix, on the right; may be repeated
    #[arg(long, value_name = "OPERATOR", allow_hyphen_values = true)]
    times: Vec<String>,
    /// Then multiply by a number, such as -2/3
    #[arg(long, value_name = "C", allow_hyphen_values = true, value_parser = number)]
    scale: Option<BigRational>,
    /// Then add this operator; may be repeated
    #[arg(long, value_name = "OPERATOR", allow_hyphen_values = true)]
    plus: Vec<String>,
    /// Write the generating function in lowest terms, in place of the slopes
    #[arg(long, group = "instead")]
    function: bool,
    /// Write the bound v(m(i, j)) >= rho i - sigma j - constant, which proves compactness
    #[arg(long, group = "instead")]
    bound: bool,
    /// Write N rows and columns of the matrix, exactly
    #[arg(long, group = "instead")]
    entries: bool,
    /// Write coefficients 1 to N of the characteristic series modulo p^M
    #[arg(long, value_name = "M", group = "instead")]
    series: Option<u32>,
    #[command(flatten)]
    slopes: SlopeOptions,
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    options.slopes.write(common, || {
        let corg = options.corg()?;
        let about = json!({ "p": options.prime, "function": corg.function() });
        Ok(options.report(&corg)?.with(about))
    })
}

impl Options {
    fn corg(&self) -> Result<Corg, Failure> {
        let prime = Prime::new(self.prime)?;
        let mut corg = operand(prime, &self.operator)?;
        for factor in &self.times {
            let product = corg.product(&operand(prime, factor)?, Progress::new("steps").callback());
            corg = product.map_err(|error| Failure::about("--times", error))?;
        }
        if let Some(factor) = &self.scale {
            corg = corg.scaled(factor).map_err(|error| Failure::about("--scale", error))?;
        }
        for term in &self.plus {
            corg = corg
                .sum(&operand(prime, term)?)
                .map_err(|error| Failure::about("--plus", error))?;
        }
        Ok(corg.with_method(self.slopes.method()))
    }

    fn report(&self, corg: &Corg) -> Result<Report, Failure> {
        let (count, progress) = (self.count, Progress::new("steps"));
        Ok(if self.function {
            Report { text: format!("{}\n", corg.function()), json: json!({}), svg: None }
        } else if self.bound {
            let EntryBound { rho, sigma, constant, .. } = corg.bound();
            let rows = [
                ("rho", rho),
                ("sigma", sigma),
                ("constant", constant),
                ("growth", corg.parabola().growth),
            ];
            Report::table(rows.map(|(name, value)| (name, value.to_string())).into())
        } else if self.entries {
            Report::matrix(corg.truncation(count, progress.callback())?.rows())
        } else if let Some(digits) = self.series {
            Report::series(&corg.series(count, digits, progress.callback())?, digits)
        } else {
            let slopes = corg.slopes(count, progress.callback());
            if let Err(PadicError::Unproved { .. }) = slopes {
                note("this operator may have only finitely many slopes");
            }
            let slopes = slopes?;
            if slopes.len() < count {
                note(format_args!(
                    "there are no more slopes: the series is a polynomial of degree {}",
                    slopes.len()
                ));
            }
            let title = format!("{} for p = {}", label(&corg.function().to_string()), self.prime);
            self.slopes.report(&slopes, &title)
        })
    }
}

fn operand(prime: Prime, text: &str) -> Result<Corg, Failure> {
    let of_formula =
        |formula: &str| -> Result<_, Box<dyn Error>> { Ok(Corg::new(prime, formula.parse()?)?) };
    if let Some(path) = text.strip_prefix('@').or((text == "-").then_some(text)) {
        return Source::new(path).read(|bytes| of_formula(&read_formula(bytes)?));
    }
    let of_weight = |rest: &str| -> Result<_, Box<dyn Error>> {
        let weight = if rest.is_empty() {
            Some(0)
        } else {
            rest.strip_prefix(':').and_then(|k| k.trim().parse().ok())
        };
        let u = AtkinU::new(prime, weight.ok_or("write U:K, where K is the weight")?)?;
        Ok(u.to_corg(Progress::new("steps").callback())?)
    };
    let corg = text.trim().strip_prefix(['U', 'u']).map_or_else(|| of_formula(text), of_weight);
    corg.map_err(|error| Failure::about(format_args!("{:?}", label(text)), error))
}

/// The lines of a file, without what follows a `#`.
fn read_formula(bytes: impl Read) -> Result<String, Box<dyn Error>> {
    let (mut lines, mut formula) = (Lines::new(bytes)?, String::new());
    while let Some((_, line)) = lines.next_line()? {
        formula.extend(String::from_utf8_lossy(line).split('#').take(1).chain(["\n"]));
    }
    Ok(formula)
}

fn number(text: &str) -> Result<BigRational, Box<dyn Error + Send + Sync>> {
    Ok(text.parse::<RationalFunction>()?.to_constant().ok_or("it must not involve x or y")?)
}

fn label(formula: &str) -> String {
    match formula.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", &formula[..end]),
        None => formula.to_owned(),
    }
}
