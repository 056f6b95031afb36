//! What a [`Dictionary`] does with the commands of a sequence: it finds, checks and encodes them.
//!
//! A command's *stem* is its name. SeqN is the usual text format of command sequences. In it, the
//! commands under `@IMMEDIATE` have no time, and those under `@HARDWARE` bypass the flight
//! software. XTCE is the standard XML format for dictionaries of commands and telemetry. It is the
//! only format that says what bytes a command is.

use flatsat_base::{Error, Result, refuse};

use super::spec::ArgumentSpec;
use super::{Dictionary, check, defaults};
use crate::sequence::Argument;
use crate::text::shown;
use crate::xtce::verifiers::Verifiers;
use crate::xtce::{Arguments, Xtce};

impl Dictionary {
    /// The stems of all the commands, in alphabetical order.
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        self.commands.keys().map(String::as_str)
    }

    /// The dictionary's full stem for a command's name as a sequence has `written` it.
    ///
    /// An F Prime sequence may leave off the modules before a component, and so write `camera.ON`
    /// for `Craft.camera.ON`, as long as only one stem has that ending.
    pub fn stem(&self, written: &str) -> Result<&str> {
        if let Some((stem, _)) = self.commands.get_key_value(written) {
            return Ok(stem);
        }
        if written.contains('.') {
            let ending = format!(".{written}");
            let matches: Vec<&str> = self
                .stems()
                .filter(|stem| stem.ends_with(&ending))
                .collect();
            if let [stem] = matches[..] {
                return Ok(stem);
            }
        }
        Err(Error::unknown("command", &shown(written), self.stems()))
    }

    /// Checks a timed or immediate command, and gives the value of each argument by its name.
    ///
    /// The error has all that is wrong with the arguments.
    pub fn check(&self, stem: &str, args: &[Argument]) -> Result<Arguments> {
        let stem = self.stem(stem)?;
        if self.commands[stem].is_hardware {
            refuse!(
                "{stem} is a hardware command, \
                 which goes under @HARDWARE and is neither timed nor immediate"
            );
        }
        self.check_arguments(stem, args)
    }

    /// Checks a command under SeqN's `@HARDWARE`, as [`Dictionary::check`] does the others.
    pub(crate) fn check_hardware(&self, stem: &str, args: &[Argument]) -> Result<Arguments> {
        let stem = self.stem(stem)?;
        if !self.commands[stem].is_hardware {
            refuse!(
                "{stem} is no hardware command, so it does not go under @HARDWARE: \
                 give it a time, or use @IMMEDIATE"
            );
        }
        self.check_arguments(stem, args)
    }

    /// Formats a command's arguments as one line of SeqN text, such as `"CAMERA" "ON"`. Arguments
    /// that the sequence left off are shown with their defaults. If the dictionary lacks the
    /// command, only the given arguments are shown.
    pub fn written(&self, stem: &str, args: &[Argument]) -> String {
        let specs = self.stem(stem).and_then(|stem| self.argument_specs(stem));
        let completed = defaults::fill_in(specs.unwrap_or_default(), args);
        let words: Vec<String> = completed.iter().map(Argument::to_string).collect();
        words.join(" ")
    }

    /// The bytes of a command that has been checked, or `None` if the dictionary does not say what
    /// bytes its commands are.
    pub fn encode(&self, stem: &str, values: &Arguments) -> Option<Result<Vec<u8>>> {
        let xtce = self.command_layouts.as_ref()?;
        let bytes = xtce
            .command(stem)
            .and_then(|command| xtce.encode(command, values));
        Some(bytes.map_err(|error| error.with_locations_in_messages()))
    }

    /// A command's verifiers, which say how telemetry shows its effect. Only an XTCE dictionary can
    /// have any.
    ///
    /// `downlink` describes the craft's telemetry packets. It is what [`Dictionary::downlink`]
    /// gave, or `None` for a craft that sends no packets.
    pub fn verifiers(&self, stem: &str, downlink: Option<&Xtce>) -> Option<Verifiers> {
        Verifiers::of(self.command_layouts.as_ref()?, stem, downlink)
    }

    /// The specifications of a command's arguments. `stem` must be complete, as
    /// [`Dictionary::stem`] gives it.
    pub(super) fn argument_specs(&self, stem: &str) -> Result<&[ArgumentSpec]> {
        let specs = self.commands[stem].arguments.as_deref();
        specs.map_err(|error| error.with_locations_in_messages().about(stem))
    }

    fn check_arguments(&self, stem: &str, args: &[Argument]) -> Result<Arguments> {
        let specs = self.argument_specs(stem)?;
        let values = check::check_arguments(specs, args).map_err(|error| error.about(stem))?;
        // XTCE's ranges and sizes may depend on other arguments, so they are checked by encoding.
        if let Some(xtce) = &self.command_layouts {
            let result = xtce
                .command(stem)
                .and_then(|command| xtce.check(command, &values));
            result.map_err(|error| error.with_locations_in_messages())?;
        }
        Ok(values)
    }
}
