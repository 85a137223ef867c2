//! Models as text.

use std::fmt;
use std::str::FromStr;

use super::family::Family;
use super::spec::{Frequencies, Gamma, Value};
use super::{ModelError, ModelSpec, Parameter};

const DEFAULT_CLASSES: usize = 4;
const MAX_CLASSES: usize = 64;

/// What stands between two plus signs: a name, perhaps with values.
struct Term<'a> {
    name: &'a str,
    values: Option<Vec<f64>>,
}

impl<'a> Term<'a> {
    fn parse(text: &'a str) -> Result<Self, ModelError> {
        let Some((name, rest)) = text.split_once('{') else {
            return Ok(Self { name: text.trim(), values: None });
        };
        let numbers = |list: &str| list.split([',', '/']).map(|x| x.trim().parse().ok()).collect();
        let values = rest.trim_end().strip_suffix('}').and_then(numbers);
        let values = values.ok_or_else(|| ModelError::Syntax(text.into()))?;
        Ok(Self { name: name.trim(), values: Some(values) })
    }

    fn single_value(&self) -> Result<Value, ModelError> {
        match self.values.as_deref() {
            None => Ok(Value::Free),
            Some(&[value]) => Ok(Value::Fixed(value)),
            Some(values) => {
                let term = self.name.into();
                Err(ModelError::ValueCount { term, expected: 1, found: values.len() })
            }
        }
    }
}

/// Splits at plus signs, but not at the one in `{1e+3}`.
fn terms(text: &str) -> impl Iterator<Item = Result<Term<'_>, ModelError>> {
    let mut in_braces = false;
    let is_separator = move |character| {
        in_braces = character == '{' || (in_braces && character != '}');
        character == '+' && !in_braces
    };
    text.split(is_separator).map(Term::parse)
}

impl ModelSpec {
    /// The same base with suffixes such as `+F+G4`, which replace any of their kind.
    pub fn with_suffixes(&self, suffixes: &str) -> Result<Self, ModelError> {
        let mut terms = terms(suffixes);
        match terms.next().transpose()? {
            Some(Term { name: "", values: None }) => self.clone().with_terms(terms),
            _ => Err(ModelError::Syntax(suffixes.into())),
        }
    }

    fn with_terms<'a>(
        mut self,
        terms: impl Iterator<Item = Result<Term<'a>, ModelError>>,
    ) -> Result<Self, ModelError> {
        let mut seen = Vec::new();
        for term in terms {
            let parameter = self.apply(term?)?;
            if seen.contains(&parameter) {
                return Err(ModelError::Repeated(parameter));
            }
            seen.push(parameter);
        }
        self.checked()
    }

    fn apply(&mut self, term: Term<'_>) -> Result<Parameter, ModelError> {
        let unknown = || ModelError::UnknownSuffix(term.name.into());
        let name = term.name.to_ascii_uppercase();
        if name == "I" {
            self.invariant = Some(term.single_value()?);
            return Ok(Parameter::InvariantShare);
        }
        if let Some(count) = name.strip_prefix('G') {
            let classes = if count.is_empty() { Some(DEFAULT_CLASSES) } else { count.parse().ok() };
            let classes = classes.filter(|n| (1..=MAX_CLASSES).contains(n)).ok_or_else(unknown)?;
            self.gamma = Some(Gamma { classes, shape: term.single_value()? });
            return Ok(Parameter::Shape);
        }
        let states = self.alphabet().states();
        self.frequencies = match (name.as_str(), &term.values) {
            ("F" | "FO" | "FU", Some(values)) => Frequencies::Given(values.clone()),
            ("F" | "FC", None) => Frequencies::Counted,
            ("FO", None) => Frequencies::Estimated,
            ("FQ", None) => Frequencies::Given(vec![1.0 / states as f64; states]),
            _ => return Err(unknown()),
        };
        Ok(Parameter::Frequencies)
    }
}

impl FromStr for ModelSpec {
    type Err = ModelError;

    fn from_str(text: &str) -> Result<Self, ModelError> {
        let mut terms = terms(text);
        let base = terms.next().unwrap_or_else(|| Term::parse(text))?;
        let unknown = || ModelError::UnknownName(base.name.into());
        Self::plain(Family::named(base.name).ok_or_else(unknown)?, base.values).with_terms(terms)
    }
}

/// Values are written in full, to read back equal, unless a precision is given as in `{:.4}`.
impl fmt::Display for ModelSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_term(f, self.family.name(), self.rates.as_deref().unwrap_or_default())?;
        match &self.frequencies {
            Frequencies::Own => {}
            Frequencies::Counted => f.write_str("+F")?,
            Frequencies::Estimated => f.write_str("+FO")?,
            Frequencies::Given(frequencies) => write_term(f, "+F", frequencies)?,
        }
        if let Some(share) = self.invariant {
            write_term(f, "+I", share.fixed().as_slice())?;
        }
        if let Some(Gamma { classes, shape }) = self.gamma {
            write_term(f, &format!("+G{classes}"), shape.fixed().as_slice())?;
        }
        Ok(())
    }
}

fn write_term(f: &mut fmt::Formatter<'_>, name: &str, values: &[f64]) -> fmt::Result {
    f.write_str(name)?;
    for (index, value) in values.iter().enumerate() {
        f.write_str(if index == 0 { "{" } else { "," })?;
        fmt::Display::fmt(value, f)?;
    }
    f.write_str(if values.is_empty() { "" } else { "}" })
}

impl From<ModelSpec> for String {
    fn from(spec: ModelSpec) -> Self {
        spec.to_string()
    }
}

impl TryFrom<String> for ModelSpec {
    type Error = ModelError;

    fn try_from(text: String) -> Result<Self, ModelError> {
        text.parse()
    }
}
