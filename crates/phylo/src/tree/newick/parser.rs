//! The grammar of Newick, with the open brackets on a stack of their own.

use std::io::Read;

use super::error::{NewickError, NewickFault, Place};
use super::scanner::Scanner;
use crate::tree::{NodeId, Tree};

/// How the files start that are most often mistaken for a tree.
const OTHER_FORMATS: [(&[u8], &str); 3] = [(b"#NEXUS", "NEXUS"), (b">", "FASTA"), (b"<?", "XML")];

pub(super) struct Parser<'a> {
    scanner: Scanner<'a>,
    nodes_left: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(
        source: impl Read + 'a,
        most_nodes: usize,
        most_bytes: usize,
    ) -> Result<Self, NewickError> {
        Ok(Self { scanner: Scanner::new(source, most_bytes)?, nodes_left: most_nodes })
    }

    pub(super) fn next_tree(&mut self) -> Result<Option<Tree>, NewickError> {
        if self.scanner.peek()?.is_none() {
            return Ok(None);
        }
        self.refuse_other_formats()?;
        let start = self.scanner.place();
        let mut tree = Tree::new();
        let mut open: Vec<(NodeId, Place)> = Vec::new();
        let mut node = tree.root().id();
        loop {
            self.count_node()?;
            if let Some(bracket) = self.scanner.take(b'(')? {
                open.push((node, bracket));
                node = tree.attach(node, None, None);
                continue;
            }
            self.label_and_length(&mut tree, node)?;
            while let Some(bracket) = self.scanner.take(b')')? {
                let (parent, _) =
                    open.pop().ok_or_else(|| bracket.error(NewickFault::Unopened(')')))?;
                self.label_and_length(&mut tree, parent)?;
            }
            match open.last() {
                Some(&(parent, _)) if self.scanner.take(b',')?.is_some() => {
                    node = tree.attach(parent, None, None);
                }
                None if self.scanner.take(b';')?.is_some() => return Ok(Some(tree)),
                innermost => {
                    let next = self.scanner.peek()?;
                    return Err(self.explain(next, start, innermost.map(|&(_, place)| place)));
                }
            }
        }
    }

    pub(super) fn expect_end(&mut self) -> Result<(), NewickError> {
        match self.scanner.peek()? {
            None => Ok(()),
            Some(_) => Err(self.scanner.place().error(NewickFault::AfterTree)),
        }
    }

    fn label_and_length(&mut self, tree: &mut Tree, node: NodeId) -> Result<(), NewickError> {
        let slot = &mut tree.slots[node.index()];
        slot.name = self.scanner.take_label()?;
        slot.length = self.scanner.take_length()?;
        Ok(())
    }

    fn count_node(&mut self) -> Result<(), NewickError> {
        let line = self.scanner.place().line;
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(NewickError::TooLarge { line })?;
        Ok(())
    }

    fn refuse_other_formats(&self) -> Result<(), NewickError> {
        match OTHER_FORMATS.iter().find(|(start, _)| self.scanner.rest().starts_with(start)) {
            Some((_, format)) => Err(self.scanner.place().error(NewickFault::OtherFormat(format))),
            None => Ok(()),
        }
    }

    /// Why `next` cannot follow a finished node.
    fn explain(&self, next: Option<u8>, start: Place, open_bracket: Option<Place>) -> NewickError {
        let here = self.scanner.place();
        match (next, open_bracket) {
            (None | Some(b';'), Some(bracket)) => bracket.error(NewickFault::Unclosed('(')),
            (None, None) => start.error(NewickFault::NoSemicolon),
            (Some(b','), None) => here.error(NewickFault::CommaOutside),
            (Some(b']'), _) => here.error(NewickFault::Unopened(']')),
            _ => here.error(NewickFault::Unexpected(self.scanner.excerpt())),
        }
    }
}
