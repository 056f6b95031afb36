//! The script functions of 1553 buses: faults to inject, and messages to send.

use flatsat_mil1553::{Channel, Command, FAIL_SAFE, Fault, FaultKind, Request};
use rhai::{Dynamic, Engine, Map};

use crate::caller::changing_craft;
use crate::craft::Craft;
use crate::scripting::Fields;
use crate::scripting::convert::to_value;
use flatsat_base::refuse;
use flatsat_base::time::{MICROSECOND, MILLISECOND};
use flatsat_base::{Error, Result};
use flatsat_elements::mil1553::{bus, controller};
use flatsat_kernel::{Value, ValueType};

/// Each fault, with the options that only it has.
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

/// Enough to take a response of any legal time past the controller's 14 us.
const DEFAULT_DELAY: u64 = 12 * MICROSECOND;

pub fn register(engine: &mut Engine) {
    engine.register_fn("bus_fault", |name: &str, kind: &str| {
        changing_craft(|craft| inject_fault(craft, name, kind, Map::new()))
    });
    engine.register_fn("bus_fault", |name: &str, kind: &str, options: Map| {
        changing_craft(|craft| inject_fault(craft, name, kind, options))
    });
    engine.register_fn("clear_bus_faults", |name: &str| {
        changing_craft(|craft| {
            let name = craft.full_name(name);
            bus::inject_fault(&mut craft.machine, &name, None)?;
            for channel in Channel::BOTH {
                bus::cut(&mut craft.machine, &name, channel, false)?;
            }
            Ok(())
        })
    });
    engine.register_fn("bus_send", |name: &str, message: Map| {
        changing_craft(|craft| {
            let name = craft.full_name(name);
            controller::ask(&mut craft.machine, &name, &request(message)?)
        })
    });
}

fn inject_fault(craft: &mut Craft, name: &str, kind: &str, options: Map) -> Result<()> {
    let name = craft.full_name(name);
    let Some(channels) = dead_channels(kind, &options)? else {
        return bus::inject_fault(&mut craft.machine, &name, Some(&fault(kind, options)?));
    };
    for channel in channels {
        bus::cut(&mut craft.machine, &name, channel, true)?;
    }
    Ok(())
}

fn channel(fields: &mut Fields) -> Result<Option<Channel>> {
    match fields
        .text("channel")?
        .map(|name| name.to_ascii_uppercase())
        .as_deref()
    {
        None => Ok(None),
        Some("A") => Ok(Some(Channel::A)),
        Some("B") => Ok(Some(Channel::B)),
        Some(other) => Err(Error::unknown("channel", other, ["A", "B"])),
    }
}

fn within(
    fields: &mut Fields,
    key: &str,
    range: std::ops::RangeInclusive<u8>,
) -> Result<Option<u8>> {
    match fields.integer::<u8>(key)? {
        Some(number) if !range.contains(&number) => {
            refuse!(
                "option `{key}` must be from {} to {}",
                range.start(),
                range.end()
            )
        }
        number => Ok(number),
    }
}

fn dead_channels(kind: &str, options: &Map) -> Result<Option<Vec<Channel>>> {
    if kind != "dead" {
        return Ok(None);
    }
    Ok(Some(
        channel(&mut Fields::new(options.clone(), &["channel"])?)?
            .map_or(Channel::BOTH.into(), |one| vec![one]),
    ))
}

fn fault(name: &str, options: Map) -> Result<Fault> {
    let Some((_, own_options)) = FAULTS.into_iter().find(|(known, _)| *known == name) else {
        return Err(Error::unknown(
            "bus fault",
            name,
            FAULTS.map(|(known, _)| known),
        ));
    };
    let mut fields = Fields::new(
        options,
        &[
            &["channel", "terminal", "in_commands", "count"],
            own_options,
        ]
        .concat(),
    )?;
    let kind = match name {
        "parity" => FaultKind::Parity,
        "sync" => FaultKind::Sync,
        "manchester" => FaultKind::Manchester,
        "bit_count" => FaultKind::BitCount,
        "word_count" => FaultKind::WordCount(fields.integer("words")?.unwrap_or(1)),
        "late" => FaultKind::Late(fields.duration("delay")?.unwrap_or(DEFAULT_DELAY)),
        "babble" => FaultKind::Babble(fields.duration("length")?.unwrap_or(FAIL_SAFE)),
        _ => FaultKind::NoResponse,
    };
    let fault = Fault {
        kind,
        channel: channel(&mut fields)?,
        in_commands: fields.flag("in_commands")?.unwrap_or(false),
        terminal: within(&mut fields, "terminal", 0..=31)?,
        word: within(&mut fields, "word", 0..=32)?.unwrap_or(0).into(),
        count: fields.integer("count")?,
    };
    if !fault.is_within_limits() {
        refuse!(
            "a delay or a babble is limited to {} ms",
            Fault::MAX_TIME / MILLISECOND
        );
    }
    Ok(fault)
}

/// A list of 16-bit words, or just one.
pub fn words(value: &Dynamic) -> Result<Vec<u16>> {
    let items = match to_value(value)? {
        Value::List(items) => items,
        one => vec![one],
    };
    items
        .into_iter()
        .map(|item| Ok(ValueType::Unsigned { bits: 16 }.admit(item)?.integer() as u16))
        .collect()
}

fn request(message: Map) -> Result<Request> {
    let known = [
        "channel",
        "terminal",
        "subaddress",
        "data",
        "count",
        "mode",
        "from_terminal",
        "from_subaddress",
    ];
    let mut fields = Fields::new(message, &known)?;
    let (channel, terminal) = (
        channel(&mut fields)?.unwrap_or_default(),
        Fields::needed("terminal", within(&mut fields, "terminal", 0..=31)?)?,
    );
    let (data, count) = (
        fields.read("data", |data| words(&data))?,
        within(&mut fields, "count", 1..=32)?,
    );
    let (mode, from) = (
        within(&mut fields, "mode", 0..=31)?,
        within(&mut fields, "from_terminal", 0..=30)?,
    );
    let subaddress = match (mode, fields.integer::<u8>("subaddress")?) {
        (Some(_), subaddress @ (None | Some(0 | 31))) => subaddress.unwrap_or(0),
        (None, Some(subaddress @ 1..=30)) => subaddress,
        _ => refuse!(
            "a message needs a `subaddress` from 1 to 30, or a `mode` code, whose subaddress is 0 or 31"
        ),
    };
    let (transmit, field) = match (mode, &data, count, from) {
        (Some(code), None, None, None) => (true, code),
        (Some(code @ 16..), Some(data), None, None) if data.len() == 1 => (false, code),
        (None, Some(data), None, None) if (1..=32).contains(&data.len()) => {
            (false, data.len() as u8)
        }
        (None, None, Some(count), _) => (from.is_none(), count),
        _ => refuse!(
            "a message has `data` (1 to 32 words, or one for a mode code from 16), or a `count` of words to fetch"
        ),
    };
    let from_subaddress = within(&mut fields, "from_subaddress", 1..=30)?;
    if from_subaddress.is_some() && from.is_none() {
        refuse!("option `from_subaddress` needs `from_terminal`");
    }
    let second =
        from.map(|sender| Command::new(sender, true, from_subaddress.unwrap_or(subaddress), field));
    Ok(Request {
        channel,
        command: Command::new(terminal, transmit, subaddress, field),
        second,
        data: data.unwrap_or_default().into(),
    })
}
