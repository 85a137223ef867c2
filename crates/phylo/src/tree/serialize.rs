//! A tree as a flat list of nodes, so that no format has to nest.

use seqalign_core::Name;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{NodeId, Tree};

#[derive(Serialize, Deserialize)]
struct Record<N> {
    parent: Option<NodeId>,
    name: Option<N>,
    length: Option<f64>,
}

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.slots.iter().map(|slot| Record {
            parent: slot.parent,
            name: slot.name.as_ref(),
            length: slot.length,
        }))
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut records = Vec::<Record<Name>>::deserialize(deserializer)?.into_iter();
        let Some(Record { parent: None, name, length }) = records.next() else {
            return Err(Error::custom("a tree must start with its root"));
        };
        let mut tree = Self::new();
        let root = tree.root().id();
        tree.set_name(root, name).map_err(Error::custom)?;
        tree.set_length(root, length).map_err(Error::custom)?;
        for Record { parent, name, length } in records {
            let parent = parent.ok_or_else(|| Error::custom("a tree has only one root"))?;
            tree.add_child(parent, name, length).map_err(Error::custom)?;
        }
        Ok(tree)
    }
}
