//! The requests that an editor sends, as types.
//!
//! Names follow the Debug Adapter Protocol's specification. Fields that Flatsat has no use for are
//! left out, and are ignored when they arrive.
//!
//! The *craft* is the emulated spacecraft, and each of its processors is a *thread*. A *frame* is
//! an entry of a stack trace. A *reference* to memory or to an instruction is text that names an
//! address.

use flatsat_base::{Error, Result, refuse};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

/// A request whose arguments have not yet been looked at.
///
/// Decoding has two steps, so that wrong arguments get a response and do not end the server.
#[derive(Deserialize)]
pub struct Request {
    /// The request's serial number, which its response repeats.
    pub seq: i64,
    pub command: String,
    #[serde(default)]
    arguments: Json,
}

/// What a request asks for.
pub enum Command {
    Initialize(InitializeArguments),
    Launch(LaunchArguments),
    Disconnect,
    Terminate,
    Move(Movement),
    Query(Query),
}

/// A request that runs, steps or stops the craft.
pub enum Movement {
    ConfigurationDone,
    Continue,
    ReverseContinue,
    Pause(PauseArguments),
    Next(StepArguments),
    StepIn(StepArguments),
    StepOut(StepArguments),
    StepBack(StepArguments),
}

/// A request that looks at the craft or changes it, and is answered at once.
pub enum Query {
    Threads,
    SetBreakpoints(SourceBreakpoints),
    SetFunctionBreakpoints(BreakpointList<FunctionBreakpoint>),
    SetInstructionBreakpoints(BreakpointList<InstructionBreakpoint>),
    SetDataBreakpoints(BreakpointList<DataBreakpoint>),
    SetExceptionBreakpoints(ExceptionFilters),
    DataBreakpointInfo(DataBreakpointInfoArguments),
    StackTrace(StackTraceArguments),
    Source(SourceArguments),
    Disassemble(DisassembleArguments),
    ReadMemory(ReadMemoryArguments),
    WriteMemory(WriteMemoryArguments),
    Scopes(ScopesArguments),
    Variables(VariablesArguments),
    SetVariable(SetVariableArguments),
    Evaluate(EvaluateArguments),
    Completions(CompletionsArguments),
}

impl Request {
    pub fn is_launch(&self) -> bool {
        self.command == "launch"
    }

    /// Whether the request must stop a run or a step that is under way.
    pub fn interrupts(&self) -> bool {
        matches!(&*self.command, "pause" | "disconnect" | "terminate")
    }

    pub fn decode(&self) -> Result<Command> {
        Ok(match &*self.command {
            "initialize" => Command::Initialize(self.arguments().unwrap_or_default()),
            "launch" => Command::Launch(self.arguments()?),
            "disconnect" => Command::Disconnect,
            "terminate" => Command::Terminate,
            "configurationDone" => Command::Move(Movement::ConfigurationDone),
            "continue" => Command::Move(Movement::Continue),
            "reverseContinue" => Command::Move(Movement::ReverseContinue),
            // The mere arrival of a pause has stopped the craft, and the editor must be told of
            // that stop. So wrong arguments are replaced by defaults, and not refused.
            "pause" => Command::Move(Movement::Pause(self.arguments().unwrap_or_default())),
            "next" => Command::Move(Movement::Next(self.arguments()?)),
            "stepIn" => Command::Move(Movement::StepIn(self.arguments()?)),
            "stepOut" => Command::Move(Movement::StepOut(self.arguments()?)),
            "stepBack" => Command::Move(Movement::StepBack(self.arguments()?)),
            _ => Command::Query(self.decode_query()?),
        })
    }

    fn decode_query(&self) -> Result<Query> {
        Ok(match &*self.command {
            "threads" => Query::Threads,
            "setBreakpoints" => Query::SetBreakpoints(self.arguments()?),
            "setFunctionBreakpoints" => Query::SetFunctionBreakpoints(self.arguments()?),
            "setInstructionBreakpoints" => Query::SetInstructionBreakpoints(self.arguments()?),
            "setDataBreakpoints" => Query::SetDataBreakpoints(self.arguments()?),
            "setExceptionBreakpoints" => Query::SetExceptionBreakpoints(self.arguments()?),
            "dataBreakpointInfo" => Query::DataBreakpointInfo(self.arguments()?),
            "stackTrace" => Query::StackTrace(self.arguments()?),
            "source" => Query::Source(self.arguments()?),
            "disassemble" => Query::Disassemble(self.arguments()?),
            "readMemory" => Query::ReadMemory(self.arguments()?),
            "writeMemory" => Query::WriteMemory(self.arguments()?),
            "scopes" => Query::Scopes(self.arguments()?),
            "variables" => Query::Variables(self.arguments()?),
            "setVariable" => Query::SetVariable(self.arguments()?),
            "evaluate" => Query::Evaluate(self.arguments()?),
            "completions" => Query::Completions(self.arguments()?),
            command => refuse!("the request `{command}` is not supported"),
        })
    }

    fn arguments<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.arguments)
            .map_err(|cause| Error::new(format!("the request's arguments are wrong: {cause}")))
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InitializeArguments {
    pub lines_start_at1: Option<bool>,
    pub columns_start_at1: Option<bool>,
    /// `path` or `uri`.
    pub path_format: Option<String>,
}

/// A launch configuration, whose keys `docs/dap.md` describes.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LaunchArguments {
    pub program: String,
    #[serde(default)]
    pub sequences: Vec<String>,
    pub at: Option<String>,
    #[serde(default)]
    pub args: Vec<String>,
    pub cwd: Option<String>,
    #[serde(default)]
    pub stop_on_entry: bool,
    #[serde(default)]
    pub no_debug: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PauseArguments {
    pub thread_id: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StepArguments {
    pub thread_id: u64,
    pub granularity: Option<Granularity>,
}

#[derive(PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Granularity {
    Instruction,
    /// A line or a statement, which are the same thing in assembly source.
    #[serde(other)]
    Line,
}

/// How the editor names a source file: by its path, or by a number that the server gave it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SourceName {
    pub path: Option<String>,
    /// It is 0 where the file has no number.
    pub source_reference: usize,
}

/// All the breakpoints that one source file is to have.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SourceBreakpoints {
    pub source: SourceName,
    pub breakpoints: Vec<SourceBreakpoint>,
}

/// All the breakpoints of one type that the craft is to have.
#[derive(Deserialize)]
pub struct BreakpointList<T> {
    #[serde(default = "Vec::new")]
    pub breakpoints: Vec<T>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SourceBreakpoint {
    pub line: usize,
    pub condition: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FunctionBreakpoint {
    /// `LABEL` or `PROCESSOR[LABEL]`.
    pub name: String,
    pub condition: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct InstructionBreakpoint {
    pub instruction_reference: String,
    /// Bytes from the reference.
    pub offset: i64,
    pub condition: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DataBreakpoint {
    /// The addresses to watch, as a script would write them.
    pub data_id: String,
    pub access_type: Option<AccessType>,
    pub condition: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum AccessType {
    Read,
    ReadWrite,
    #[serde(other)]
    Write,
}

#[derive(Deserialize)]
pub struct ExceptionFilters {
    pub filters: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DataBreakpointInfoArguments {
    pub name: String,
    pub variables_reference: Option<usize>,
    pub frame_id: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackTraceArguments {
    pub thread_id: u64,
    pub start_frame: Option<usize>,
    /// How many frames to give. With none or 0, all are given.
    pub levels: Option<usize>,
}

#[derive(Deserialize)]
pub struct SourceArguments {
    pub source: Option<SourceName>,
    /// Older editors name the file directly in the arguments.
    #[serde(flatten)]
    pub direct: SourceName,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DisassembleArguments {
    pub memory_reference: String,
    /// Bytes from the reference.
    pub offset: i64,
    /// How many instructions after that byte the first row lies. A negative number means before it.
    pub instruction_offset: i32,
    pub instruction_count: u16,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ReadMemoryArguments {
    pub memory_reference: String,
    /// Bytes from the reference.
    pub offset: i64,
    pub count: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WriteMemoryArguments {
    pub memory_reference: String,
    /// Bytes from the reference.
    pub offset: i64,
    /// The bytes, in base64.
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScopesArguments {
    pub frame_id: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct VariablesArguments {
    pub variables_reference: usize,
    /// With none, members of both sorts are wanted.
    pub filter: Option<MemberFilter>,
    pub start: Option<usize>,
    /// How many members to give. With none or 0, all are wanted.
    pub count: Option<usize>,
}

/// Which of a variable's members the editor wants.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum MemberFilter {
    /// The items of an array.
    Indexed,
    Named,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SetVariableArguments {
    pub variables_reference: usize,
    pub name: String,
    /// A Rhai expression.
    pub value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EvaluateArguments {
    pub expression: String,
    pub frame_id: Option<u64>,
    pub context: Option<EvaluateContext>,
}

/// Where in the editor an expression comes from.
#[derive(PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EvaluateContext {
    /// The user has typed it at the editor's prompt.
    Repl,
    /// The mouse is resting on it.
    Hover,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct CompletionsArguments {
    pub text: String,
    /// The position of the cursor in the text, in UTF-16 code units.
    pub column: usize,
}
