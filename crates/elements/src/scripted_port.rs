//! The interface by which a bus gives scripted elements a port that speaks its protocol.
//!
//! A *scripted element* is a part of the craft whose behaviour a script defines, in the map that it
//! gives to `define_element`. A bus's kind can add a key to that map, by declaring a
//! [`ScriptedPortType`]. The key's value is a map of the script's functions. Each element of such a
//! definition then has a [`ScriptedPort`], which handles the protocol and its timing in Rust, and
//! calls those functions to take and supply the data.

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};
use flatsat_kernel::{Context, Data, Kind, Message, Options, Port, PortId, Value};

/// What the kind of a bus declares, with `with_interface`, if scripted elements can be on the bus.
#[derive(Clone, Copy)]
pub struct ScriptedPortType {
    /// The key with which a definition asks for the port.
    pub key: &'static str,
    /// The functions that the key's map may have. [`ScriptFunctions`] knows each by its index here.
    pub functions: &'static [FunctionSignature],
    /// Declares the port, given the id that it will have among the element's ports.
    pub declare_port: fn(PortId) -> Port,
    /// Adds to a scripted kind the options that `make` reads.
    pub declare_options: fn(Kind) -> Kind,
    /// Makes the port of one element, from that element's options.
    pub make: fn(&Options) -> Result<Box<dyn ScriptedPort>>,
}

/// A function that a script may give to its port.
#[derive(Clone, Copy, Debug)]
pub struct FunctionSignature {
    /// The function's key in the script's map.
    pub name: &'static str,
    /// The number of arguments with which the function is called.
    pub argument_count: usize,
}

/// One scripted element's side of a bus. A snapshot of it is a clone.
#[expect(unused_variables, reason = "the defaults ignore their arguments")]
pub trait ScriptedPort: Send + dyn_clone::DynClone {
    /// The element's address on the bus, if the bus can use one to spare the element the traffic of
    /// others. See [`Port::at_station`].
    fn station(&self) -> Option<u8> {
        None
    }

    /// Called when the element starts, and each time that it is switched on again.
    fn start(&mut self, cx: &mut Context) {}

    /// Called when the element is reset.
    fn reset(&mut self) {}

    /// Takes a message that has arrived from the bus. [`ScriptedPort::advance`] is called next.
    fn receive(&mut self, message: &Message);

    /// Does all that is due by now. It calls the script's functions, and sends on `port`.
    fn advance(&mut self, port: PortId, script: &mut dyn ScriptFunctions, cx: &mut Context);

    /// The instant at which [`ScriptedPort::advance`] must next be called even if no message
    /// arrives, or `NEVER`. The port must not set the element's timer itself.
    fn next_event(&self) -> Nanos;

    /// All of the port's state, for checkpoints and digests. It must not be null, which stands for
    /// an element with no such port.
    fn state(&self) -> Result<Data>;

    /// The inverse of [`ScriptedPort::state`].
    fn set_state(&mut self, state: &Data) -> Result<()>;
}

dyn_clone::clone_trait_object!(ScriptedPort);

/// An argument for a script's function.
#[derive(Clone, Copy, Debug)]
pub enum Argument<'a> {
    /// The script sees `()`.
    Nothing,
    /// The script sees an integer.
    Integer(i64),
    /// The script sees an array of integers.
    Words(&'a [u16]),
    /// The script sees a blob.
    Bytes(&'a [u8]),
}

/// The functions that a script has given to its port. Each `function` is an index into
/// [`ScriptedPortType::functions`]. An error in a function fails the run.
pub trait ScriptFunctions {
    /// Whether the script has given this function.
    fn has(&self, function: usize) -> bool;

    /// Calls the function, if the script has given it, and ignores its result.
    fn call(&mut self, function: usize, arguments: &[Argument], cx: &mut Context);

    /// Calls the function, and gives its result. That is `None` if the script has not given the
    /// function, or the function has failed or returned `()`. An error says that the result is of a
    /// type that no [`Value`] can hold, and should be passed to [`ScriptFunctions::reject_result`].
    fn ask(
        &mut self,
        function: usize,
        arguments: &[Argument],
        cx: &mut Context,
    ) -> Result<Option<Value>>;

    /// Fails the run because of what a function has returned, and names its line in the script.
    fn reject_result(&self, function: usize, error: Error, cx: &mut Context);
}
