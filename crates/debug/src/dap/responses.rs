//! The responses and events that the server sends, as types.
//!
//! Names follow the Debug Adapter Protocol's specification. An optional field that has no value is
//! left out of the JSON, as the specification does not allow null in most places.
//!
//! The server is Flatsat's debug adapter, and it sends them to an editor. The *craft* is the
//! emulated spacecraft, and each of its processors is a *thread*.

use std::collections::BTreeMap;

use serde::Serialize;

/// The name of the only exception filter, which stops the craft at each interrupt.
pub const INTERRUPTS_FILTER: &str = "interrupts";

/// The optional parts of the protocol that the server has, each without its prefix `supports`.
const SUPPORTED_FEATURES: [&str; 14] = [
    "ConfigurationDoneRequest",
    "ConditionalBreakpoints",
    "FunctionBreakpoints",
    "InstructionBreakpoints",
    "DataBreakpoints",
    "StepBack",
    "SteppingGranularity",
    "DisassembleRequest",
    "ReadMemoryRequest",
    "WriteMemoryRequest",
    "SetVariable",
    "EvaluateForHovers",
    "CompletionsRequest",
    "TerminateRequest",
];

/// A whole message to the editor.
#[derive(Serialize)]
pub struct Envelope<'a> {
    /// The message's serial number, from 1.
    pub seq: i64,
    #[serde(flatten)]
    pub message: Message<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Message<'a> {
    Response {
        request_seq: i64,
        command: &'a str,
        success: bool,
        /// Why the request has failed.
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<String>,
        body: Body,
    },
    Event(Event),
}

/// What a response carries.
#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Body {
    Empty {},
    Capabilities(Capabilities),
    Continued {
        all_threads_continued: bool,
    },
    Threads {
        threads: Vec<Thread>,
    },
    Breakpoints {
        breakpoints: Vec<Breakpoint>,
    },
    /// The answer to `dataBreakpointInfo` for something that can be watched.
    Watchable {
        data_id: String,
        description: String,
        access_types: [&'static str; 3],
        can_persist: bool,
    },
    /// The answer to `dataBreakpointInfo` for something that cannot, whose `dataId` is null.
    NotWatchable {
        data_id: (),
        description: String,
    },
    StackTrace {
        stack_frames: Vec<StackFrame>,
        total_frames: usize,
    },
    SourceText {
        content: String,
    },
    Disassembly {
        instructions: Vec<DisassembledInstruction>,
    },
    MemoryRead {
        address: String,
        /// The bytes, in base64.
        data: String,
        /// How many bytes after those the editor should skip before it reads on.
        unreadable_bytes: usize,
    },
    MemoryWritten {
        bytes_written: usize,
    },
    Scopes {
        scopes: Vec<Scope>,
    },
    Variables {
        variables: Vec<Variable>,
    },
    VariableSet {
        value: String,
        #[serde(flatten)]
        shape: ValueShape,
    },
    Evaluated {
        result: String,
        #[serde(flatten)]
        shape: ValueShape,
    },
    Completions {
        targets: Vec<CompletionItem>,
    },
}

#[derive(Serialize)]
#[serde(tag = "event", content = "body", rename_all = "camelCase")]
pub enum Event {
    /// The craft is ready to take breakpoints.
    Initialized {},
    Stopped(Stopped),
    Output {
        category: OutputCategory,
        output: String,
    },
    /// A run without debugging has come to its end.
    #[serde(rename_all = "camelCase")]
    Exited {
        exit_code: u8,
    },
    Terminated {},
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stopped {
    pub reason: StopReason,
    /// The craft's time, in words.
    pub description: String,
    /// More about the reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    pub thread_id: u64,
    pub all_threads_stopped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hit_breakpoint_ids: Option<Vec<u64>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum StopReason {
    Entry,
    Step,
    Pause,
    /// An error, a halt by a script, or an interrupt while the editor has [`INTERRUPTS_FILTER`] on.
    Exception,
    /// An expression that the user evaluated has changed the craft's time.
    Goto,
    Breakpoint,
    #[serde(rename = "function breakpoint")]
    FunctionBreakpoint,
    #[serde(rename = "instruction breakpoint")]
    InstructionBreakpoint,
    #[serde(rename = "data breakpoint")]
    DataBreakpoint,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum OutputCategory {
    /// Warnings and halts.
    Console,
    /// What scripts print.
    Stdout,
    /// Errors.
    Stderr,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Capabilities {
    #[serde(flatten)]
    features: BTreeMap<String, bool>,
    exception_breakpoint_filters: [ExceptionFilter; 1],
}

#[derive(Serialize)]
struct ExceptionFilter {
    filter: &'static str,
    label: &'static str,
}

impl Capabilities {
    pub fn new() -> Self {
        let features = SUPPORTED_FEATURES.map(|name| (format!("supports{name}"), true));
        Self {
            features: features.into(),
            exception_breakpoint_filters: [ExceptionFilter {
                filter: INTERRUPTS_FILTER,
                label: "Interrupts",
            }],
        }
    }
}

#[derive(Serialize)]
pub struct Thread {
    pub id: u64,
    pub name: String,
}

/// What has become of one breakpoint that the editor asked for.
#[derive(Serialize)]
pub struct Breakpoint {
    pub id: u64,
    /// Whether the breakpoint has been set.
    pub verified: bool,
    /// The line on which a source breakpoint is really set: the first with code, from the one that
    /// was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Why the breakpoint has not been set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Source {
    /// A file that the editor can open by itself.
    OnDisk { name: String, path: String },
    /// A file whose text the editor must fetch, with the request `source`.
    Served {
        name: String,
        origin: String,
        source_reference: usize,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StackFrame {
    pub id: u64,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instruction_pointer_reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// The line and the column are 0 where there is no source.
    pub line: usize,
    pub column: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DisassembledInstruction {
    /// The instruction's memory reference.
    pub address: String,
    pub instruction: String,
    pub presentation_hint: InstructionHint,
    /// The processor's own address of the instruction, and its code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instruction_bytes: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// The source file, where it differs from that of the rows before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum InstructionHint {
    Normal,
    /// The row only fills a place at which there is no memory.
    Invalid,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scope {
    pub name: &'static str,
    pub presentation_hint: &'static str,
    pub variables_reference: usize,
    pub expensive: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Variable {
    pub name: String,
    pub value: String,
    #[serde(flatten)]
    pub shape: ValueShape,
    /// The variable's path, by which the editor can watch it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evaluate_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_reference: Option<String>,
}

/// What the editor is told about a value, beside its text.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ValueShape {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub value_type: Option<String>,
    /// The number by which the editor can ask for the value's members, or 0 if it has none.
    pub variables_reference: usize,
    /// The length of an array.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indexed_variables: Option<u32>,
}

#[derive(Serialize)]
pub struct CompletionItem {
    pub label: String,
    /// The column and the length of the text that the label replaces.
    pub start: usize,
    pub length: usize,
}
