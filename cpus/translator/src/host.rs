//! The host: its instruction set, and executable memory.

use std::mem::ManuallyDrop;
use std::sync::LazyLock;

use cranelift_codegen::ir::{AbiParam, Function, types};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetFrontendConfig};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

/// A region, given the guest's state and tables, the units, their traps, and the fuel.
pub(crate) type Entry = unsafe extern "C" fn(*mut u8, *const u8, *mut u8, *const u8, &mut i64) -> u64;

/// Bytes that the host maps at a time, at least.
const PAGE: usize = 4_096;

static INSTRUCTION_SET: LazyLock<Result<OwnedTargetIsa, String>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    let checks = cfg!(debug_assertions).to_string();
    for (name, value) in [("opt_level", "speed"), ("enable_verifier", &checks), ("unwind_info", "false")] {
        flags.set(name, value).map_err(|cause| cause.to_string())?;
    }
    cranelift_native::builder()?.finish(settings::Flags::new(flags)).map_err(|cause| cause.to_string())
});

/// One function in executable memory of its own.
pub(crate) struct Code {
    module: ManuallyDrop<JITModule>,
    pub entry: Entry,
    pub bytes: usize,
}

impl Code {
    pub fn new(build: impl FnOnce(&mut Function, TargetFrontendConfig)) -> Result<Self, String> {
        let mut module = JITModule::new(JITBuilder::with_isa(INSTRUCTION_SET.clone()?, default_libcall_names()));
        let mut context = module.make_context();
        context.func.signature.params.extend([AbiParam::new(types::I64); 5]);
        context.func.signature.returns.push(AbiParam::new(types::I64));
        build(&mut context.func, module.target_config());
        let id = module.declare_anonymous_function(&context.func.signature).map_err(|cause| cause.to_string())?;
        module.define_function(id, &mut context).map_err(|cause| cause.to_string())?;
        module.finalize_definitions().map_err(|cause| cause.to_string())?;
        let bytes = context.compiled_code().map_or(0, |code| code.code_buffer().len()).next_multiple_of(PAGE);
        #[expect(unsafe_code, reason = "it is generated code")]
        // SAFETY: the function has the signature of an `Entry`, in the host's calling convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        Ok(Self { module: ManuallyDrop::new(module), entry, bytes })
    }
}

impl Drop for Code {
    #[expect(unsafe_code, reason = "it frees generated code")]
    fn drop(&mut self) {
        // SAFETY: `entry` is called only while its `Code` lives, and the module is not used again.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() }
    }
}
