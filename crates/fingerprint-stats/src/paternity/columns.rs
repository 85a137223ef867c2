//! Who is who in a table. Roles come from names, and never from positions.

use super::{Role, TableError};
use crate::sheet::key;

const SUFFIXES: [&str; 12] = [
    "1", "2", "a", "b", "a1", "a2", "allele1", "allele2", "allelea", "alleleb", "alleles",
    "genotype",
];
/// Headings of numbers that look like alleles.
const NOBODY: [&str; 5] = ["", "pi", "paternityindex", "index", "lr"];
/// Parts of the names of samples that a laboratory runs beside the people's.
const CONTROLS: [&str; 2] = ["ladder", "control"];

/// The headings, or sample names, of the people in a table.
///
/// By default they are found by words such as `mother`, `child`, `father` and `alleged father`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Columns {
    names: [Option<String>; 3],
    without_mother: bool,
}

/// For the mother, the child and the father, the places that bear their name.
pub(super) type Places = [Vec<usize>; 3];

impl Columns {
    /// Names the person who has a role.
    pub fn with_name(mut self, role: Role, name: impl Into<String>) -> Self {
        self.names[role as usize] = Some(name.into());
        self
    }

    /// Whether to read a mother, as by default. If not, only the father and the child are read,
    /// whoever else is in the table.
    pub fn with_mother(self, reads_mother: bool) -> Self {
        Self { without_mother: !reads_mother, ..self }
    }

    /// The first place that bears a person's name, if the child and the father both have one.
    pub(super) fn first_person(&self, names: &[String]) -> Option<usize> {
        let first = |role| self.places_of(role, names).first().copied();
        let of_pair = first(Role::Child)?.min(first(Role::Father)?);
        Some(first(Role::Mother).map_or(of_pair, |mother| mother.min(of_pair)))
    }

    /// Finds the people. `has_genotypes` tells a person from, say, a column of remarks.
    pub(super) fn places(
        &self,
        names: &[String],
        has_genotypes: impl Fn(usize) -> bool,
    ) -> Result<Places, TableError> {
        let places = Role::ALL.map(|role| self.places_of(role, names));
        let is_needed =
            |role| role != Role::Mother || (self.names[0].is_some() && !self.without_mother);
        if let Some(role) =
            Role::ALL.into_iter().find(|&role| is_needed(role) && places[role as usize].is_empty())
        {
            let names = names.iter().filter(|name| !name.is_empty()).take(12).cloned().collect();
            return Err(TableError::MissingPerson { role, names });
        }
        let roles_at =
            |place| places.iter().filter(|own| own.binary_search(&place).is_ok()).count();
        if let Some(place) = (0..names.len()).find(|&place| roles_at(place) > 1) {
            return Err(TableError::TwoRoles(names[place].clone()));
        }
        // To overlook the mother would weaken the test without a word.
        let is_stranger = |&place: &usize| {
            roles_at(place) == 0 && !is_nobody(&names[place]) && has_genotypes(place)
        };
        if places[0].is_empty()
            && !self.without_mother
            && let Some(place) = (0..names.len()).find(is_stranger)
        {
            return Err(TableError::UnknownPerson(names[place].clone()));
        }
        Ok(places)
    }

    fn places_of(&self, role: Role, names: &[String]) -> Vec<usize> {
        let places = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..names.len()).filter(|&place| fits(&names[place])).collect()
        };
        match self.names[role as usize].as_deref().map(key) {
            _ if role == Role::Mother && self.without_mother => Vec::new(),
            // A name may follow in brackets, as in `Mother (Ann)`.
            None => places(&|name| {
                let word = name.split_once('(').map_or(name, |(word, _)| word);
                usual_names(role).iter().any(|stem| has_stem(word, stem))
            }),
            Some(given) => match places(&|name| key(name) == given) {
                exact if exact.is_empty() => places(&|name| has_stem(name, &given)),
                exact => exact,
            },
        }
    }
}

pub(super) fn is_nobody(name: &str) -> bool {
    let key = key(name);
    NOBODY.contains(&key.as_str()) || CONTROLS.iter().any(|word| key.contains(word))
}

/// The error for a role that has more than one place, if any has.
pub(super) fn several(names: &[String], places: &Places) -> Option<TableError> {
    let role = Role::ALL.into_iter().find(|&role| places[role as usize].len() > 1)?;
    let names = places[role as usize].iter().take(12).map(|&place| names[place].clone()).collect();
    Some(TableError::SeveralPeople { role, names })
}

fn has_stem(name: &str, stem: &str) -> bool {
    key(&name.replace('’', "'").replace("'s ", " "))
        .strip_prefix(stem)
        .is_some_and(|rest| rest.is_empty() || SUFFIXES.contains(&rest))
}

/// A lone M or F could as well be male or female, so neither is here.
fn usual_names(role: Role) -> &'static [&'static str] {
    match role {
        Role::Mother => &["mother", "mom", "mum"],
        Role::Child => &["child", "kid", "son", "daughter", "offspring"],
        Role::Father => &["father", "dad", "allegedfather", "putativefather", "testedman", "af"],
    }
}
