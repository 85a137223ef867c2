//! A JSON object of name to sequence.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

use super::{Lines, Place, ReadError, SequenceFile};

/// Reads the rest of a document that starts with `text`.
pub(super) fn read_rest(
    lines: &mut Lines,
    file: &mut SequenceFile,
    mut text: Vec<u8>,
) -> Result<(), ReadError> {
    while let Some((_, line)) = lines.next_line()? {
        text.push(b'\n');
        text.extend_from_slice(line);
    }
    let Members(members) =
        serde_json::from_slice(&text).map_err(|error| ReadError::Json(error.to_string()))?;
    for (number, (name, letters)) in (1..).zip(members) {
        file.begin(Place::Member(number), name.as_bytes());
        file.extend(Place::Member(number), letters.as_bytes())?;
    }
    Ok(())
}

/// The members in order. A map would lose those whose names repeat.
struct Members(Vec<(String, String)>);

impl<'de> Deserialize<'de> for Members {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of name to sequence")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
