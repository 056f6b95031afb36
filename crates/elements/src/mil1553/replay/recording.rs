//! Reads the responses of MIL-STD-1553 terminals from an IRIG 106 Chapter 10 recording. The element
//! `mil1553_replay` stands in for those terminals, and answers as they did.
//!
//! A *channel* here is one of the recorder's inputs, and so a whole bus with both of its cables.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use flatsat_base::{Result, files, refuse};
use flatsat_formats::ch10::{Item, Reader, Response};
use flatsat_kernel::Options;
use flatsat_mil1553::{BROADCAST, Command};

/// Each stored response starts with its response time in ns, and its number of words.
const HEADER_WORDS: usize = 2;

/// The most words that are held in memory, headers included.
const MAX_WORDS: usize = 32 << 20;

/// The recorded responses of some terminals.
#[derive(Default)]
pub(super) struct Recording {
    /// The addresses of the terminals whose responses are replayed.
    pub addresses: BTreeSet<u8>,
    /// A warning that says which part of the file could not be read, if any could not.
    pub damage_warning: Option<String>,
    /// For each command word, its responses one after another, each as a header and its words. A
    /// response with no words means that the terminal did not answer.
    responses: BTreeMap<Command, Vec<u16>>,
    stored_words: usize,
    /// Every channel on which the file has a message.
    channels: BTreeSet<u16>,
}

impl Recording {
    /// Reads the file, the channel and the terminals that an element's options choose.
    pub fn from_options(options: &Options) -> Result<Self> {
        let path: PathBuf = options.get("file")?;
        let channel: Option<u16> = options.get("channel")?;
        let chosen_addresses: Option<BTreeSet<u8>> = options.get("terminals")?;
        if let Some(addresses) = &chosen_addresses
            && (addresses.is_empty() || addresses.iter().any(|&address| address >= BROADCAST))
        {
            refuse!("option `terminals` must list addresses from 0 to 30");
        }
        let mut recording = Self::read(&path, channel, chosen_addresses.as_ref())?;
        recording.check_channel(&path, channel)?;
        if let Some(addresses) = chosen_addresses {
            recording.addresses = addresses;
        }
        recording.check_all_are_commanded(&path)?;
        Ok(recording)
    }

    /// Reads one channel, which by default is that of the first message. The addresses of the
    /// result are those of the terminals that ever answer.
    fn read(
        path: &Path,
        mut channel: Option<u16>,
        chosen_addresses: Option<&BTreeSet<u8>>,
    ) -> Result<Self> {
        let cannot_read = |cause| files::cannot_read(path, &cause);
        let is_chosen = |address| match chosen_addresses {
            Some(addresses) => addresses.contains(&address),
            None => address != BROADCAST,
        };
        let mut reader = Reader::new(File::open(path).map_err(cannot_read)?);
        let mut recording = Self::default();
        let mut first_loss = None;
        let mut lost_bytes = 0;
        while let Some(item) = reader.read().map_err(cannot_read)? {
            match item {
                Item::Loss(loss) => {
                    lost_bytes += loss.bytes;
                    first_loss.get_or_insert(loss);
                }
                Item::Message(message, _) => {
                    recording.channels.insert(message.channel);
                    if message.channel != *channel.get_or_insert(message.channel) {
                        continue;
                    }
                    for response in message.responses() {
                        if is_chosen(response.command.terminal()) {
                            recording.add(&response)?;
                        }
                    }
                }
            }
        }
        if let Some(loss) = first_loss {
            let mut warning = format!("{}: {loss}", path.display());
            if lost_bytes > loss.bytes {
                warning += &format!(", and {lost_bytes} in all");
            }
            recording.damage_warning = Some(warning);
        }
        Ok(recording)
    }

    fn add(&mut self, response: &Response) -> Result<()> {
        self.stored_words += HEADER_WORDS + response.words.len();
        if self.stored_words > MAX_WORDS {
            refuse!(
                "the responses are past the limit of {} MiB; choose fewer `terminals`",
                (size_of::<u16>() * MAX_WORDS) >> 20
            );
        }
        let stored = self.responses.entry(response.command).or_default();
        stored.extend([response.time as u16, response.words.len() as u16]);
        stored.extend(response.words);
        if !response.words.is_empty() {
            self.addresses.insert(response.command.terminal());
        }
        Ok(())
    }

    /// The option `channel` may be left out only if the file has just one channel.
    fn check_channel(&self, path: &Path, chosen_channel: Option<u16>) -> Result<()> {
        let file = path.display();
        if self.channels.is_empty() {
            refuse!("{file} holds no MIL-STD-1553 message");
        }
        let is_clear = match chosen_channel {
            Some(channel) => self.channels.contains(&channel),
            None => self.channels.len() == 1,
        };
        if !is_clear {
            let channels = Vec::from_iter(&self.channels);
            refuse!("option `channel` must be one of those in {file}: {channels:?}");
        }
        Ok(())
    }

    fn check_all_are_commanded(&self, path: &Path) -> Result<()> {
        let commanded: BTreeSet<u8> = self
            .responses
            .keys()
            .map(|command| command.terminal())
            .collect();
        if let Some(address) = self.addresses.difference(&commanded).next() {
            refuse!(
                "{} holds no command to terminal {address} on that channel",
                path.display()
            );
        }
        Ok(())
    }

    /// The response to `command` that lies at `cursor`, which is moved on to the next. With
    /// `repeats`, the first response follows the last.
    pub fn next_response(
        &self,
        command: Command,
        cursor: &mut usize,
        repeats: bool,
    ) -> Option<Response<'_>> {
        let stored = self.responses.get(&command)?;
        if repeats && *cursor == stored.len() {
            *cursor = 0;
        }
        let (&[time, word_count], following) = stored.get(*cursor..)?.split_first_chunk()?;
        *cursor += HEADER_WORDS + usize::from(word_count);
        Some(Response {
            command,
            words: following.get(..word_count.into())?,
            time: time.into(),
        })
    }
}
