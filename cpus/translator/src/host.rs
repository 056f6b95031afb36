//! The host: its instruction set, and executable memory.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use cranelift_codegen::Context;
use cranelift_codegen::ir::{AbiParam, Function, types};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetFrontendConfig};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

/// A region, given the guest's state and tables, the units, their traps, and the fuel.
pub(crate) type Entry =
    unsafe extern "C" fn(*mut u8, *const u8, *mut u8, *const u8, &mut i64) -> u64;

/// Bytes that the host maps at a time, at least.
const PAGE: usize = 4_096;

/// Bytes of shared code, past which it is all forgotten.
const MAX_SHARED: usize = 4 << 20;

static INSTRUCTION_SET: LazyLock<Result<OwnedTargetIsa, String>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    let checks = cfg!(debug_assertions).to_string();
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", &checks),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).map_err(|cause| cause.to_string())?;
    }
    cranelift_native::builder()?
        .finish(settings::Flags::new(flags))
        .map_err(|cause| cause.to_string())
});

/// One function in executable memory of its own.
pub(crate) struct Code {
    module: Mutex<Option<JITModule>>,
    pub entry: Entry,
    pub bytes: usize,
}

/// Code by the text of what it was compiled from, and the bytes of both.
type Shelf = (BTreeMap<String, Arc<Code>>, usize);

/// `None` until code is to be shared.
static SHARED: Mutex<Option<Shelf>> = Mutex::new(None);

/// Has the process keep what it compiles, for a program that runs the same guest code many times over.
pub fn share_code() {
    SHARED
        .lock()
        .iter_mut()
        .for_each(|shared| _ = shared.get_or_insert_default());
}

impl Code {
    pub fn new(
        build: impl FnOnce(&mut Function, TargetFrontendConfig),
    ) -> Result<Arc<Self>, String> {
        let module = JITModule::new(JITBuilder::with_isa(
            INSTRUCTION_SET.clone()?,
            default_libcall_names(),
        ));
        let mut context = module.make_context();
        context
            .func
            .signature
            .params
            .extend([AbiParam::new(types::I64); 5]);
        context
            .func
            .signature
            .returns
            .push(AbiParam::new(types::I64));
        build(&mut context.func, module.target_config());
        if !SHARED.lock().is_ok_and(|shared| shared.is_some()) {
            return Self::compile(module, context).map(Arc::new);
        }
        // A region holds no address of the host's, so the same text is the same code.
        let text = context.func.to_string();
        if let Some(known) = SHARED
            .lock()
            .ok()
            .and_then(|shared| shared.as_ref()?.0.get(&text).cloned())
        {
            return Ok(known);
        }
        let code = Arc::new(Self::compile(module, context)?);
        if let Ok(Some((all, bytes))) = SHARED.lock().as_deref_mut() {
            if *bytes > MAX_SHARED {
                (*all, *bytes) = Default::default();
            }
            *bytes += text.len() + code.bytes;
            all.insert(text, code.clone());
        }
        Ok(code)
    }

    fn compile(mut module: JITModule, mut context: Context) -> Result<Self, String> {
        let id = module
            .declare_anonymous_function(&context.func.signature)
            .map_err(|cause| cause.to_string())?;
        module
            .define_function(id, &mut context)
            .map_err(|cause| cause.to_string())?;
        module
            .finalize_definitions()
            .map_err(|cause| cause.to_string())?;
        let bytes = context
            .compiled_code()
            .map_or(0, |code| code.code_buffer().len())
            .next_multiple_of(PAGE);
        #[expect(unsafe_code, reason = "it is generated code")]
        // SAFETY: the function has the signature of an `Entry`, in the host's calling convention.
        let entry =
            unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        Ok(Self {
            module: Mutex::new(Some(module)),
            entry,
            bytes,
        })
    }
}

impl Drop for Code {
    #[expect(unsafe_code, reason = "it frees generated code")]
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.module.get_mut().map(Option::take) {
            // SAFETY: `entry` is called only while its `Code` lives.
            unsafe { module.free_memory() }
        }
    }
}
