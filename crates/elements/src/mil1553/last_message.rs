//! The variables through which a MIL-STD-1553 bus monitor, or a controller, shows the last whole
//! message that it has seen. Scripts, traces and recordings read the traffic from them.
//!
//! A *channel* is one of the bus's two redundant cables, A and B.

use flatsat_kernel::{At, Element, ValueType, Variable};
use flatsat_mil1553::{Message, MessageErrors};

/// The length of the variable `words`. The longest legal message has 36 words.
pub const SHOWN_WORDS: u32 = 40;

/// The names of a message's errors, in the order of their bits in the variable `errors`.
pub const ERROR_NAMES: [&str; 5] = [
    "response_timeout",
    "format_error",
    "word_count_error",
    "sync_error",
    "invalid_word",
];

const CHANNEL_NAMES: &[&str] = &["A", "B"];

/// Whether a message has each of the errors in [`ERROR_NAMES`].
pub fn error_flags(errors: MessageErrors) -> [bool; ERROR_NAMES.len()] {
    [
        errors.response_timeout,
        errors.format,
        errors.word_count,
        errors.sync,
        errors.invalid_word,
    ]
}

fn error_bits(errors: MessageErrors) -> u8 {
    let mut bits = 0;
    for (bit, is_set) in error_flags(errors).into_iter().enumerate() {
        bits |= u8::from(is_set) << bit;
    }
    bits
}

/// The variables that show the message which `last_message` finds in an element.
pub fn variables<E: Element>(last_message: fn(&E) -> &Message) -> [Variable; 7] {
    let channel = move |element: &E, _| CHANNEL_NAMES[last_message(element).channel as usize];
    let start = move |element: &E, _| last_message(element).start;
    let errors = move |element: &E, _| error_bits(last_message(element).errors);
    let is_between_terminals = move |element: &E, _| last_message(element).between_terminals;
    let length = move |element: &E, _| last_message(element).words.len();
    let word = move |element: &E, at: At| {
        last_message(element)
            .words
            .get(at.index)
            .copied()
            .unwrap_or(0)
    };
    let response_time =
        move |element: &E, at: At| match last_message(element).responses.get(at.index) {
            Some(&(_status_position, response_time)) => response_time,
            None => 0,
        };
    let errors_help = "The last message's errors, as the sum of: 1 no response, 2 format, 4 word \
                       count, 8 sync, 16 invalid word";
    [
        Variable::new(
            "channel",
            ValueType::Choice(CHANNEL_NAMES),
            "The last message's channel",
            channel,
        ),
        Variable::new(
            "start",
            ValueType::Integer,
            "When the last message began, counted from the craft's creation",
            start,
        )
        .unit("ns"),
        Variable::new(
            "errors",
            ValueType::Unsigned { bits: 5 },
            errors_help,
            errors,
        ),
        Variable::new(
            "between_terminals",
            ValueType::FLAG,
            "The last message was a transfer between terminals, with two command words",
            is_between_terminals,
        ),
        Variable::new(
            "length",
            ValueType::Integer,
            "The number of words in the last message",
            length,
        ),
        Variable::new(
            "words",
            ValueType::Unsigned { bits: 16 },
            "The last message's words, in the order in which they were on the bus",
            word,
        )
        .array(SHOWN_WORDS),
        Variable::new(
            "response_times",
            ValueType::Integer,
            "The response time before each of the last message's status words, or 0 where there \
             was none",
            response_time,
        )
        // A transfer between terminals has two status words, and no message has more.
        .array(2)
        .unit("ns"),
    ]
}
