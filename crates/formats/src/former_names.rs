//! The former names of some methods, for the callers that have not moved to the present ones.

use crate::packets::{Framer, Piece};
use crate::xtce::Xtce;
use crate::xtce::reading::Lister;

impl Framer {
    /// Use [`Framer::next_piece`].
    pub fn next(&mut self, _: bool) -> Option<Piece<'_>> {
        self.next_piece()
    }
}

impl<'dict> Lister<'dict> {
    /// Use [`Lister::json`] or [`Lister::text`].
    pub fn new(xtce: &'dict Xtce, is_json: bool) -> Self {
        if is_json {
            Self::json(xtce)
        } else {
            Self::text(xtce)
        }
    }
}
