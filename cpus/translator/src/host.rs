//! Compiles functions for the host, and holds them in executable memory.
//!
//! Each function is a *region*: the translation of some hot code of an emulated processor, the
//! *guest*. Regions jump to each other by tail calls, which need a calling convention that Rust
//! does not have. So Rust calls them by way of one more generated function, the *trampoline*.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use cranelift_codegen::Context;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{AbiParam, Function, InstBuilder, Signature, types};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use crate::call::Frame;

/// Calls the region at the host's address `function` with the other three arguments, and gives its
/// result. [`crate::call`] explains them.
pub(crate) type Trampoline =
    unsafe extern "C" fn(frame: *mut Frame, fuel: i64, entry: u64, function: u64) -> u64;

/// A region takes the frame, the fuel, and the number of the entry at which it is to start.
const REGION_PARAMETERS: usize = 3;

/// The fewest bytes that the host maps at a time.
const HOST_PAGE_BYTES: usize = 4_096;

/// The size at which the shared cache is emptied.
const MAX_SHARED_BYTES: usize = 4 << 20;

/// How hard Cranelift works on a function.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    /// The code is not optimised, which makes it a little slower and takes a third less time.
    Quick,
    Full,
}

type InstructionSet = LazyLock<Result<OwnedTargetIsa, String>>;

static HOST_INSTRUCTION_SET: InstructionSet = LazyLock::new(|| describe_host("speed"));
static UNOPTIMISED_INSTRUCTION_SET: InstructionSet = LazyLock::new(|| describe_host("none"));

fn describe_host(optimisation: &str) -> Result<OwnedTargetIsa, String> {
    let mut flags = settings::builder();
    let is_verified = cfg!(debug_assertions).to_string();
    for (name, value) in [
        ("opt_level", optimisation),
        ("enable_verifier", &is_verified),
        ("unwind_info", "false"),
        // Cranelift's tail calls need them.
        ("preserve_frame_pointers", "true"),
    ] {
        flags.set(name, value).map_err(|cause| cause.to_string())?;
    }
    cranelift_native::builder()?
        .finish(settings::Flags::new(flags))
        .map_err(|cause| cause.to_string())
}

static TRAMPOLINE: LazyLock<Result<Code, String>> = LazyLock::new(|| {
    let mut function = Function::new();
    function.signature = signature(calling_convention(), REGION_PARAMETERS + 1);
    let block = function.dfg.make_block();
    let [frame, fuel, entry, region] =
        std::array::from_fn(|_| function.dfg.append_block_param(block, types::I64));
    let region_signature = function.import_signature(region_signature());
    let mut cursor = FuncCursor::new(&mut function);
    cursor.insert_block(block);
    let call = cursor
        .ins()
        .call_indirect(region_signature, region, &[frame, fuel, entry]);
    let result = cursor.func.dfg.first_result(call);
    cursor.ins().return_(&[result]);
    Code::compile(function, Effort::Full)
});

/// The description of the host. It fails if Cranelift cannot compile for that.
pub(crate) fn instruction_set() -> Result<OwnedTargetIsa, String> {
    HOST_INSTRUCTION_SET.clone()
}

/// The convention of Rust's `extern "C"`. Where [`instruction_set`] fails, nothing is compiled and
/// any convention will do.
pub(crate) fn calling_convention() -> CallConv {
    match &*HOST_INSTRUCTION_SET {
        Ok(instruction_set) => instruction_set.default_call_conv(),
        Err(_) => CallConv::SystemV,
    }
}

/// The way to call a region. It fails if the host cannot run generated code.
#[expect(unsafe_code, reason = "it is generated code")]
pub(crate) fn trampoline() -> Result<Trampoline, String> {
    let code = TRAMPOLINE.as_ref()?;
    // SAFETY: the function has that signature in the host's calling convention, and is never freed.
    Ok(unsafe { std::mem::transmute::<*const u8, Trampoline>(code.function as *const u8) })
}

/// The signature of a function whose parameters and one result all have 64 bits.
pub(crate) fn signature(convention: CallConv, parameters: usize) -> Signature {
    let host_word = AbiParam::new(types::I64);
    let mut signature = Signature::new(convention);
    signature.params.resize(parameters, host_word);
    signature.returns.push(host_word);
    signature
}

pub(crate) fn region_signature() -> Signature {
    signature(CallConv::Tail, REGION_PARAMETERS)
}

/// Compiled code that several translators have in common, for a program that runs the same guest
/// code many times over. It changes speed only. A clone refers to the same code as its original.
#[derive(Clone, Default)]
pub struct SharedCode {
    cache: Arc<Mutex<SharedCodeCache>>,
}

/// Compiled code, by the text of the function that it was compiled from.
///
/// A region holds no address of the host's, so the same text always gives code that does the same.
#[derive(Default)]
struct SharedCodeCache {
    by_text: BTreeMap<String, Arc<Code>>,
    /// The size of all the texts and all the code.
    bytes: usize,
}

impl SharedCodeCache {
    fn insert(&mut self, text: String, code: Arc<Code>) {
        if self.bytes > MAX_SHARED_BYTES {
            *self = Self::default();
        }
        self.bytes += text.len() + code.bytes;
        self.by_text.insert(text, code);
    }
}

/// One function, in executable memory of its own.
pub(crate) struct Code {
    /// The module owns the memory. The mutex is never locked, and only makes the type `Sync`.
    module: Mutex<Option<JITModule>>,
    /// The host's address of the function.
    pub function: u64,
    /// The size of the memory.
    pub bytes: usize,
}

impl Code {
    /// Compiles a function, unless `shared_code` has it already.
    pub fn new(
        shared_code: Option<&SharedCode>,
        function: Function,
        effort: Effort,
    ) -> Result<Arc<Self>, String> {
        let Some(shared) = shared_code else {
            return Self::compile(function, effort).map(Arc::new);
        };
        let text = function.to_string();
        if let Ok(cache) = shared.cache.lock()
            && let Some(code) = cache.by_text.get(&text)
        {
            return Ok(code.clone());
        }
        let code = Arc::new(Self::compile(function, effort)?);
        if let Ok(mut cache) = shared.cache.lock() {
            cache.insert(text, code.clone());
        }
        Ok(code)
    }

    fn compile(function: Function, effort: Effort) -> Result<Self, String> {
        let instruction_set = match effort {
            Effort::Quick => UNOPTIMISED_INSTRUCTION_SET.clone()?,
            Effort::Full => instruction_set()?,
        };
        let builder = JITBuilder::with_isa(instruction_set, default_libcall_names());
        let mut module = JITModule::new(builder);
        let mut context = Context::for_function(function);
        let id = module
            .declare_anonymous_function(&context.func.signature)
            .map_err(|cause| cause.to_string())?;
        module
            .define_function(id, &mut context)
            .map_err(|cause| format!("{cause:?}"))?;
        module
            .finalize_definitions()
            .map_err(|cause| cause.to_string())?;
        let code_bytes = context
            .compiled_code()
            .map_or(0, |code| code.code_buffer().len());
        Ok(Self {
            function: module.get_finalized_function(id) as u64,
            module: Mutex::new(Some(module)),
            bytes: code_bytes.next_multiple_of(HOST_PAGE_BYTES),
        })
    }
}

impl Drop for Code {
    #[expect(unsafe_code, reason = "it frees generated code")]
    fn drop(&mut self) {
        if let Ok(module) = self.module.get_mut()
            && let Some(module) = module.take()
        {
            // SAFETY: the function is called only while its `Code` lives.
            unsafe { module.free_memory() }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Compiles a function that returns 0.
    fn compile(shared_code: Option<&SharedCode>) -> Arc<Code> {
        let mut function = Function::new();
        let parameters = 0;
        function.signature = signature(CallConv::Tail, parameters);
        let block = function.dfg.make_block();
        let mut cursor = FuncCursor::new(&mut function);
        cursor.insert_block(block);
        let zero = cursor.ins().iconst(types::I64, 0);
        cursor.ins().return_(&[zero]);
        Code::new(shared_code, function, Effort::Full).unwrap()
    }

    #[test]
    fn code_is_reused_only_through_the_same_shared_cache() {
        let shared_code = SharedCode::default();
        let first = compile(Some(&shared_code));

        assert!(Arc::ptr_eq(&first, &compile(Some(&shared_code.clone()))));
        assert!(!Arc::ptr_eq(&first, &compile(Some(&SharedCode::default()))));
        assert!(!Arc::ptr_eq(&first, &compile(None)));
    }
}
