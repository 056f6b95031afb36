//! The bytes that have come over a serial line, as text for a person or a script to read.
//!
//! Any series of carriage returns and line feeds ends a line, and each line feed after the first
//! adds an empty one. Other control characters are dropped, such as the nulls with which old
//! software waits for a printer. So what is printed cannot command the user's terminal.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// How many of the latest bytes of text are kept.
pub const TEXT_CAPACITY: usize = 8_192;

/// A longer line is printed in pieces of this many bytes.
const MAX_LINE_BYTES: usize = 1_024;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Screen {
    text: VecDeque<u8>,
    /// The line that has not ended yet.
    line: Vec<u8>,
    /// A carriage return has ended the last line, and its line feed may follow.
    awaits_line_feed: bool,
    /// Nothing has been shown since the end of a line.
    is_after_line: bool,
}

fn readable(bytes: &[u8]) -> String {
    let is_hidden = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    String::from_utf8_lossy(bytes).replace(is_hidden, "")
}

impl Screen {
    /// The latest text, with a line feed at the end of each line.
    pub fn text(&self) -> String {
        readable(&Vec::from(self.text.clone()))
    }

    pub fn set_text(&mut self, text: &str) {
        self.text.clear();
        for byte in text.bytes() {
            self.keep(byte);
        }
    }

    /// Shows a byte, and gives any line that is then complete.
    pub fn show(&mut self, byte: u8) -> Option<String> {
        match byte {
            b'\r' if self.is_after_line => None,
            b'\n' if self.awaits_line_feed => {
                self.awaits_line_feed = false;
                None
            }
            b'\r' | b'\n' => {
                self.awaits_line_feed = byte == b'\r';
                self.is_after_line = true;
                self.keep(b'\n');
                Some(self.take_line())
            }
            _ if byte.is_ascii_control() && byte != b'\t' => None,
            _ => {
                self.awaits_line_feed = false;
                self.is_after_line = false;
                self.keep(byte);
                let full_line = (self.line.len() >= MAX_LINE_BYTES).then(|| self.take_line());
                self.line.push(byte);
                full_line
            }
        }
    }

    fn keep(&mut self, byte: u8) {
        if self.text.len() >= TEXT_CAPACITY {
            self.text.pop_front();
        }
        self.text.push_back(byte);
    }

    fn take_line(&mut self) -> String {
        readable(&std::mem::take(&mut self.line))
    }
}
