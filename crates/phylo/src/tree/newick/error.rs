//! What can be wrong with a Newick text.

use seqalign_core::io::TextError;

use super::{MAX_NEWICK_BYTES, MAX_NEWICK_NODES};

/// Why a Newick text could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NewickError {
    /// The source is not readable text.
    #[error(transparent)]
    Text(#[from] TextError),
    /// One place in the text is at fault.
    #[error("line {line}, column {column}: {fault}")]
    Syntax {
        /// The line, from 1.
        line: u64,
        /// The character in that line, from 1.
        column: u64,
        /// What is wrong there.
        fault: NewickFault,
    },
    /// The text has nothing but blanks and comments.
    #[error("found no tree")]
    NoTree,
    /// The text exceeds [`MAX_NEWICK_NODES`] or [`MAX_NEWICK_BYTES`].
    #[error(
        "line {line}: beyond the limit of {MAX_NEWICK_NODES} nodes or {MAX_NEWICK_BYTES} bytes"
    )]
    TooLarge {
        /// The line where the limit was passed, from 1.
        line: u64,
    },
}

/// What is wrong at one place of a Newick text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NewickFault {
    /// A bracket, comment or quote opens here and has no end.
    #[error("this {0:?} is never closed")]
    Unclosed(char),
    /// A bracket or comment ends here and has no start.
    #[error("this {0:?} closes nothing")]
    Unopened(char),
    /// Siblings have no brackets around them.
    #[error("this ',' is outside all brackets")]
    CommaOutside,
    /// What follows a colon is not a finite number.
    #[error("expected a finite branch length after ':', found {0:?}")]
    BadLength(String),
    /// A node goes on after its label or length.
    #[error(
        "expected ',', ')' or ';', found {0:?}; a name with blanks or any of ()[]:;, needs single \
         quotes"
    )]
    Unexpected(String),
    /// The text ends within a tree, as a truncated file does.
    #[error("the tree that starts here does not end in ';'")]
    NoSemicolon,
    /// More follows the tree, where only one was asked for.
    #[error("expected only one tree, but more follows its ';'")]
    AfterTree,
    /// The text starts as another format does.
    #[error("expected a Newick tree, but this looks like {0}")]
    OtherFormat(&'static str),
}

/// A place in the text, from 1.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) line: u64,
    pub(super) column: u64,
}

impl Place {
    pub(super) fn error(self, fault: NewickFault) -> NewickError {
        NewickError::Syntax { line: self.line, column: self.column, fault }
    }
}
