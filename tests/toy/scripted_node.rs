//! The port by which a scripted element becomes a node of the toy bus.
//!
//! The toy bus is a made-up one, which shows how to add a bus to Flatsat. It sends *frames* of four
//! bytes: the number of a *node*, and then the payload. A script asks for the port like this, and
//! creates each element with the option `node`:
//!
//! ```rhai
//! define_element("printer", #{ toy_node: #{ receive: |payload| print(payload) } });
//! ```

use flatsat::Result;
use flatsat::kernel::time::{NEVER, Nanos};
use flatsat::kernel::{Context, Data, Message, Port, PortId, from_data, to_data};
use flatsat::scripted_port::{
    Argument, FunctionSignature, ScriptFunctions, ScriptedPort, ScriptedPortType,
};
use serde::{Deserialize, Serialize};

use crate::bus::port_type;

pub const SCRIPTED_NODE: ScriptedPortType = ScriptedPortType {
    key: "toy_node",
    functions: &[FunctionSignature {
        name: "receive",
        argument_count: 1,
    }],
    declare_port: |_| Port::input("bus", port_type(), "From a toy_bus"),
    declare_options: |kind| kind.required_option("node", "The node's number"),
    make: |options| {
        Ok(Box::new(Node {
            number: options.get("node")?,
            payload: None,
        }))
    },
};

/// The index of `receive` among the functions.
const RECEIVE: usize = 0;

#[derive(Clone, Serialize, Deserialize)]
struct Node {
    number: u8,
    /// A payload that has arrived, and has yet to be given to the script.
    payload: Option<Vec<u8>>,
}

impl ScriptedPort for Node {
    fn receive(&mut self, frame: &Message) {
        if let [node, payload @ ..] = frame.bytes()
            && *node == self.number
        {
            self.payload = Some(payload.to_vec());
        }
    }

    fn advance(&mut self, _: PortId, script: &mut dyn ScriptFunctions, cx: &mut Context) {
        if let Some(payload) = self.payload.take() {
            script.call(RECEIVE, &[Argument::Bytes(&payload)], cx);
        }
    }

    fn next_event(&self) -> Nanos {
        NEVER
    }

    fn state(&self) -> Result<Data> {
        to_data(self)
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        *self = from_data(state)?;
        Ok(())
    }
}
