//! What the script functions `bus_fault`, `clear_bus_faults` and `bus_send` mean on a 1553 bus.
//!
//! `bus_fault` injects a *fault*, a deliberate error such as bad parity, and `bus_send` asks a bus
//! controller to send one message. A *channel* is one of the bus's two redundant cables, A and B.

use std::ops::RangeInclusive;

use flatsat_base::time::{MICROSECOND, MILLISECOND, Nanos};
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{Machine, Message};
use flatsat_mil1553::{Channel, Command, FAIL_SAFE, Fault, FaultKind, Request};

use super::{bus, controller};
use crate::bus_protocol::{FaultInjector, RequestEncoder, ScriptOptions};

pub(super) const FAULT_INJECTOR: FaultInjector = FaultInjector {
    inject: inject_fault,
    clear: clear_faults,
};

pub(super) const REQUEST_ENCODER: RequestEncoder = RequestEncoder {
    encode: read_request,
};

/// The name of each fault, with the options that it has beyond [`COMMON_FAULT_OPTIONS`].
const FAULTS: [(&str, &[&str]); 9] = [
    ("parity", &["word"]),
    ("sync", &["word"]),
    ("manchester", &["word"]),
    ("bit_count", &["word"]),
    ("word_count", &["words"]),
    ("late", &["word", "delay"]),
    ("no_response", &[]),
    ("babble", &["length"]),
    ("dead", &[]),
];

const COMMON_FAULT_OPTIONS: &[&str] = &["channel", "terminal", "in_commands", "count"];

/// The default delay of the fault `late`. Added to any legal response time (4 to 12 us), it passes
/// the controller's time-out of 14 us.
const DEFAULT_DELAY: Nanos = 12 * MICROSECOND;

fn inject_fault(
    machine: &mut Machine,
    bus: &str,
    fault_name: &str,
    options: &mut dyn ScriptOptions,
) -> Result<()> {
    if fault_name != "dead" {
        return bus::send_fault(machine, bus, Some(&read_fault(fault_name, options)?));
    }
    options.allow_only(&["channel"])?;
    let channels = match read_channel(options)? {
        Some(channel) => vec![channel],
        None => Channel::BOTH.to_vec(),
    };
    for channel in channels {
        machine.poke(bus::dead_flag(machine, bus, channel)?, true.into())?;
    }
    Ok(())
}

fn clear_faults(machine: &mut Machine, bus: &str) -> Result<()> {
    // `None` clears every fault but `dead`, which is a flag of each channel.
    bus::send_fault(machine, bus, None)?;
    for channel in Channel::BOTH {
        machine.poke(bus::dead_flag(machine, bus, channel)?, false.into())?;
    }
    Ok(())
}

fn read_fault(name: &str, options: &mut dyn ScriptOptions) -> Result<Fault> {
    let Some((_, extra_options)) = FAULTS.into_iter().find(|(known, _)| *known == name) else {
        return Err(Error::unknown(
            "bus fault",
            name,
            FAULTS.map(|(known, _)| known),
        ));
    };
    options.allow_only(&[COMMON_FAULT_OPTIONS, extra_options].concat())?;
    let kind = match name {
        "parity" => FaultKind::Parity,
        "sync" => FaultKind::Sync,
        "manchester" => FaultKind::Manchester,
        "bit_count" => FaultKind::BitCount,
        "word_count" => FaultKind::WordCount(read_integer(options, "words")?.unwrap_or(1)),
        "late" => FaultKind::Late(options.duration("delay")?.unwrap_or(DEFAULT_DELAY)),
        "babble" => FaultKind::Babble(options.duration("length")?.unwrap_or(FAIL_SAFE)),
        _ => FaultKind::NoResponse,
    };
    let fault = Fault {
        kind,
        channel: read_channel(options)?,
        in_commands: options.flag("in_commands")?.unwrap_or(false),
        terminal: read_within(options, "terminal", 0..=31)?,
        word: read_within(options, "word", 0..=32)?.unwrap_or(0).into(),
        count: read_integer(options, "count")?,
    };
    if !fault.is_within_limits() {
        let limit = Fault::MAX_TIME / MILLISECOND;
        refuse!("a delay or a babble is limited to {limit} ms");
    }
    Ok(fault)
}

fn read_request(options: &mut dyn ScriptOptions) -> Result<Message> {
    options.allow_only(&[
        "channel",
        "terminal",
        "subaddress",
        "data",
        "count",
        "mode",
        "from_terminal",
        "from_subaddress",
    ])?;
    let channel = read_channel(options)?.unwrap_or_default();
    let Some(terminal) = read_within(options, "terminal", 0..=31)? else {
        refuse!("the option `terminal` must be given");
    };
    let data = options.words("data")?;
    let count = read_within(options, "count", 1..=32)?;
    let mode_code = read_within(options, "mode", 0..=31)?;
    let from_terminal = read_within(options, "from_terminal", 0..=30)?;
    let subaddress = match (mode_code, read_integer(options, "subaddress")?) {
        (Some(_), None) => 0,
        (Some(_), Some(subaddress @ (0 | 31))) | (None, Some(subaddress @ 1..=30)) => subaddress,
        _ => refuse!(
            "a message needs a `subaddress` from 1 to 30, or a `mode` code, whose subaddress is 0 \
             or 31"
        ),
    };

    // The last field of a command word holds either a count of words or a mode code.
    let (is_transmit, count_or_code) = match (mode_code, data.as_deref(), count) {
        // A mode command for which the controller sends no data word.
        (Some(code), None, None) if from_terminal.is_none() => (true, code),
        // A mode command with one data word from the controller.
        (Some(code @ 16..), Some([_]), None) if from_terminal.is_none() => (false, code),
        // Data from the controller to a terminal.
        (None, Some(words), None) if from_terminal.is_none() && (1..=32).contains(&words.len()) => {
            (false, words.len() as u8)
        }
        // Data from a terminal, either to the controller or to a terminal that must then receive.
        (None, None, Some(count)) => (from_terminal.is_none(), count),
        _ => refuse!(
            "a message has `data` (1 to 32 words, or one for a mode code from 16), or a `count` of \
             words to fetch"
        ),
    };

    let from_subaddress = read_within(options, "from_subaddress", 1..=30)?;
    if from_subaddress.is_some() && from_terminal.is_none() {
        refuse!("option `from_subaddress` needs `from_terminal`");
    }
    let from_subaddress = from_subaddress.unwrap_or(subaddress);
    let sender_transmits = true;
    Ok(controller::encode_request(&Request {
        channel,
        command: Command::new(terminal, is_transmit, subaddress, count_or_code),
        second: from_terminal
            .map(|sender| Command::new(sender, sender_transmits, from_subaddress, count_or_code)),
        data: data.unwrap_or_default().into(),
    }))
}

fn read_channel(options: &mut dyn ScriptOptions) -> Result<Option<Channel>> {
    let Some(name) = options.text("channel")? else {
        return Ok(None);
    };
    match name.to_ascii_uppercase().as_str() {
        "A" => Ok(Some(Channel::A)),
        "B" => Ok(Some(Channel::B)),
        unknown => Err(Error::unknown("channel", unknown, ["A", "B"])),
    }
}

fn read_integer<T: TryFrom<i64>>(options: &mut dyn ScriptOptions, name: &str) -> Result<Option<T>> {
    let Some(number) = options.integer(name)? else {
        return Ok(None);
    };
    match T::try_from(number) {
        Ok(number) => Ok(Some(number)),
        Err(_) => refuse!("option `{name}`: {number} is out of range"),
    }
}

fn read_within(
    options: &mut dyn ScriptOptions,
    name: &str,
    range: RangeInclusive<u8>,
) -> Result<Option<u8>> {
    let number = read_integer(options, name)?;
    if number.is_some_and(|number| !range.contains(&number)) {
        refuse!(
            "option `{name}` must be from {} to {}",
            range.start(),
            range.end()
        );
    }
    Ok(number)
}
