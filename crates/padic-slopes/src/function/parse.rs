//! Reading formulas.

use std::str::FromStr;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

use super::{MAX_BITS, RationalFunction};
use crate::PadicError;
use crate::error::check_limit;
use crate::power::try_power;

const DEEPEST: usize = 200;
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// Why a formula cannot be read. Positions count characters from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum FormulaError {
    /// A character that cannot stand where it does.
    #[error("at character {position}: expected {expected}, and found {found:?}")]
    Unexpected { position: usize, expected: &'static str, found: char },
    /// The text ends too soon.
    #[error("the formula ends where {expected} should follow")]
    Unfinished { expected: &'static str },
    /// A factor follows a divisor with no sign between them, as in `1/2x`.
    #[error("at character {position}: is this factor above or below the line? Add * or brackets")]
    Ambiguous { position: usize },
    /// An exponent that is a fraction, a polynomial or huge.
    #[error("at character {position}: the exponent must be a whole number of at most 9 digits")]
    Exponent { position: usize },
    /// A division by zero, or a result past the limits.
    #[error("at character {position}: {cause}")]
    Arithmetic { position: usize, cause: PadicError },
}

type Parsed = Result<RationalFunction, FormulaError>;

/// Reads whole and decimal numbers, x and y, `+ - * /`, whole powers by `^` or `**`, and brackets.
/// A `*` may be left out, except after a divisor and before a number.
impl FromStr for RationalFunction {
    type Err = FormulaError;

    fn from_str(formula: &str) -> Parsed {
        let mut parser = Parser { text: formula.chars().map(plain).collect(), at: 0, depth: 0 };
        let function = parser.sum()?;
        parser.take(';');
        match parser.peek() {
            None => Ok(function),
            Some(_) => Err(parser.expected("one of + - * / ^")),
        }
    }
}

/// What a character copied from a paper or a word processor stands for.
fn plain(character: char) -> char {
    match character {
        '\u{2212}' | '\u{2010}'..='\u{2013}' => '-',
        '×' | '·' | '⋅' | '∗' => '*',
        '\u{feff}' | '\u{200b}' => ' ',
        'X' | 'Y' => character.to_ascii_lowercase(),
        _ => character,
    }
}

struct Parser {
    text: Vec<char>,
    at: usize,
    depth: usize,
}

impl Parser {
    fn sum(&mut self) -> Parsed {
        let mut sum = self.product()?;
        while let Some('+' | '-') = self.peek() {
            let (start, term) = (self.at, self.product()?);
            sum = sum.plus(term).map_err(blame(start))?;
        }
        Ok(sum)
    }

    fn product(&mut self) -> Parsed {
        let (mut product, mut follows_divisor) = (self.signed()?, false);
        loop {
            let is_implied = matches!(self.peek(), Some('x' | 'y' | '(' | '[' | '{'));
            let (start, divides) = (self.at, self.take('/'));
            if is_implied && follows_divisor {
                return Err(FormulaError::Ambiguous { position: start + 1 });
            } else if !(is_implied || divides || self.take('*')) {
                return Ok(product);
            }
            let factor = self.signed()?;
            let factor = if divides { factor.reciprocal() } else { Ok(factor) };
            product = factor.and_then(|factor| product.times(&factor)).map_err(blame(start))?;
            follows_divisor = divides;
        }
    }

    fn signed(&mut self) -> Parsed {
        let mut is_negative = false;
        while let Some(sign @ ('+' | '-')) = self.peek() {
            (is_negative, self.at) = (is_negative != (sign == '-'), self.at + 1);
        }
        check_limit("the depth of brackets and powers", self.depth, DEEPEST)
            .map_err(blame(self.at))?;
        self.depth += 1;
        let value = self.power()?;
        self.depth -= 1;
        Ok(if is_negative { value.negated() } else { value })
    }

    fn power(&mut self) -> Parsed {
        let base = self.atom()?;
        self.peek();
        let start = self.at;
        let raised = self.digits(|c| SUPERSCRIPTS.chars().position(|digit| digit == c));
        let exponent = if !raised.is_empty() {
            self.number(&raised, 0)?
        } else if self.text[start..].starts_with(&['*', '*']) || self.peek() == Some('^') {
            self.at += if self.text[start] == '^' { 1 } else { 2 };
            self.signed()?
        } else {
            return Ok(base);
        };
        let whole = exponent.to_constant().filter(BigRational::is_integer);
        let Some(exponent) = whole.and_then(|exponent| exponent.to_i32()) else {
            return Err(FormulaError::Exponent { position: start + 1 });
        };
        let base = if exponent < 0 { base.reciprocal() } else { Ok(base) };
        let power = base.and_then(|base| {
            try_power(&base, exponent.unsigned_abs().into(), RationalFunction::times)
        });
        power.map_err(blame(start))?.map_or_else(|| self.number(&[1], 0), Ok)
    }

    fn atom(&mut self) -> Parsed {
        for (name, monomial) in [('x', (1, 0)), ('y', (0, 1))] {
            if self.take(name) {
                return RationalFunction::term(&BigRational::one(), monomial)
                    .map_err(blame(self.at));
            }
        }
        for (open, close) in [('(', ')'), ('[', ']'), ('{', '}')] {
            if self.take(open) {
                let inner = self.sum()?;
                return if self.take(close) {
                    Ok(inner)
                } else {
                    Err(self.expected("a closing bracket"))
                };
            }
        }
        let decimal = |c: char| Some(c.to_digit(10)? as usize);
        let (mut digits, mut places) = (self.digits(decimal), 0);
        if let ['.', '0'..='9', ..] = self.text[self.at..] {
            self.at += 1;
            let fraction = self.digits(decimal);
            places = fraction.len();
            digits.extend(fraction);
        }
        if digits.is_empty() {
            return Err(self.expected("a number, x, y or a bracket"));
        }
        self.number(&digits, places)
    }

    fn digits(&mut self, value: impl Fn(char) -> Option<usize>) -> Vec<u8> {
        let digits: Vec<_> =
            self.text[self.at..].iter().map_while(|&c| Some(value(c)? as u8)).collect();
        self.at += digits.len();
        digits
    }

    fn number(&self, digits: &[u8], places: usize) -> Parsed {
        let blame = blame(self.at.saturating_sub(digits.len()));
        check_limit("the length of a number", digits.len() as u64, MAX_BITS * 3 / 10)
            .map_err(blame)?;
        let whole = digits.iter().fold(BigInt::ZERO, |high, &digit| high * 10 + digit);
        let number = BigRational::new_raw(whole, BigInt::from(10).pow(places as u32));
        RationalFunction::term(&number, (0, 0)).map_err(blame)
    }

    /// The next character that is not blank.
    fn peek(&mut self) -> Option<char> {
        self.at += self.text[self.at..].iter().take_while(|c| c.is_whitespace()).count();
        self.text.get(self.at).copied()
    }

    fn take(&mut self, wanted: char) -> bool {
        let is_next = self.peek() == Some(wanted);
        self.at += usize::from(is_next);
        is_next
    }

    fn expected(&mut self, expected: &'static str) -> FormulaError {
        match self.peek() {
            Some(found) => FormulaError::Unexpected { position: self.at + 1, expected, found },
            None => FormulaError::Unfinished { expected },
        }
    }
}

fn blame(index: usize) -> impl Fn(PadicError) -> FormulaError + Copy {
    move |cause| FormulaError::Arithmetic { position: index + 1, cause }
}
