//! The Newick format.

mod error;
mod parser;
mod scanner;
mod write;

use std::io::Read;
use std::str::FromStr;

pub use error::{NewickError, NewickFault};
use parser::Parser;

use super::Tree;

/// The most nodes that one Newick text may have, over all its trees.
pub const MAX_NEWICK_NODES: usize = 1 << 25;
/// The most bytes that one Newick text may have, once decompressed.
pub const MAX_NEWICK_BYTES: usize = 1 << 30;

impl Tree {
    /// Reads a Newick text that holds exactly one tree. [`str::parse`] does the same.
    ///
    /// Blanks, line breaks and `[comments]` may stand between any two parts, and are dropped.
    /// Labels keep their bytes, underscores included. The source may be gzipped, and is limited by
    /// [`MAX_NEWICK_NODES`] and [`MAX_NEWICK_BYTES`].
    ///
    /// ```
    /// use phylo::Tree;
    ///
    /// let text = "[&R] ((Human:0.1, 'Pan paniscus':1e-1)95/100,\r\n Mus_musculus);";
    /// let tree = Tree::read_newick(text.as_bytes())?;
    /// assert_eq!(tree.to_newick(), b"((Human:0.1,'Pan paniscus':0.1)95/100,Mus_musculus);");
    /// # Ok::<(), phylo::NewickError>(())
    /// ```
    pub fn read_newick(source: impl Read) -> Result<Self, NewickError> {
        let mut parser = Parser::new(source, MAX_NEWICK_NODES, MAX_NEWICK_BYTES)?;
        let tree = parser.next_tree()?.ok_or(NewickError::NoTree)?;
        parser.expect_end()?;
        Ok(tree)
    }

    /// Reads all the trees of a Newick text, as [`read_newick`](Self::read_newick) reads one.
    /// A text without any is refused.
    pub fn read_all_newick(source: impl Read) -> Result<Vec<Self>, NewickError> {
        let mut parser = Parser::new(source, MAX_NEWICK_NODES, MAX_NEWICK_BYTES)?;
        let mut trees = Vec::new();
        while let Some(tree) = parser.next_tree()? {
            trees.push(tree);
        }
        if trees.is_empty() { Err(NewickError::NoTree) } else { Ok(trees) }
    }
}

impl FromStr for Tree {
    type Err = NewickError;

    fn from_str(text: &str) -> Result<Self, NewickError> {
        Self::read_newick(text.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_hold_over_all_trees() {
        let second_tree = |nodes, bytes| {
            let mut parser = Parser::new(&b"(A,B);\n(C,D);\n"[..], nodes, bytes)?;
            parser.next_tree().and_then(|_| parser.next_tree())
        };
        assert!(matches!(second_tree(6, 14), Ok(Some(_))));
        assert!(matches!(second_tree(5, 14), Err(NewickError::TooLarge { line: 2 })));
        assert!(matches!(second_tree(6, 13), Err(NewickError::TooLarge { line: 2 })));
    }
}
