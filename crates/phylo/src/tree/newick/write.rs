//! Newick output.

use mutation_models::Compact;

use crate::tree::walk::Step;
use crate::tree::{Node, Tree};

impl Tree {
    /// The tree in Newick format, ending in `;` without a line break.
    ///
    /// Names keep their bytes. One with anything but ASCII letters, digits and `_.+-` is put in
    /// single quotes, with its own quotes doubled; an inner label such as `95/100` stays bare.
    /// A length has the fewest digits that read back as the same `f64`.
    ///
    /// The text reads back as an equal tree, unless a name has a carriage return or a NUL byte.
    pub fn to_newick(&self) -> Vec<u8> {
        let mut text = Vec::new();
        let mut after_sibling = false;
        for step in self.steps() {
            match step {
                Step::Enter(node) => {
                    text.extend(after_sibling.then_some(b','));
                    text.extend((!node.is_leaf()).then_some(b'('));
                }
                Step::Leave(node) => {
                    text.extend((!node.is_leaf()).then_some(b')'));
                    push_name(&mut text, node);
                    push_length(&mut text, node);
                }
            }
            after_sibling = matches!(step, Step::Leave(_));
        }
        text.push(b';');
        text
    }
}

fn push_name(text: &mut Vec<u8>, node: Node<'_>) {
    let Some(name) = node.name().map(|name| name.as_bytes()) else { return };
    let punctuation: &[u8] = if node.is_leaf() { b"_.+-" } else { b"_.+-/" };
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || punctuation.contains(byte);
    if !name.is_empty() && name.iter().all(is_plain) {
        text.extend_from_slice(name);
        return;
    }
    text.push(b'\'');
    for &byte in name {
        if byte == b'\'' {
            text.push(byte);
        }
        text.push(byte);
    }
    text.push(b'\'');
}

fn push_length(text: &mut Vec<u8>, node: Node<'_>) {
    let Some(length) = node.length() else { return };
    text.extend_from_slice(format!(":{}", Compact(length)).as_bytes());
}
