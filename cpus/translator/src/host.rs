//! Compiles functions for the host, and holds them in executable memory.
//!
//! Each function is a *region*: the translation of some hot code of an emulated processor, the
//! *guest*.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use cranelift_codegen::Context;
use cranelift_codegen::ir::{AbiParam, Function, types};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetFrontendConfig};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

/// The function of a region. `state` and `tables` are the guest's own data, and the next three are
/// its memory. `fuel` holds the cycles left in its high half, and counts instructions in its low
/// half. The result is the guest address at which the region stopped. [`crate::compile`] has the
/// details.
pub(crate) type Entry = unsafe extern "C" fn(
    state: *mut u8,
    tables: *const u8,
    contents: *mut u8,
    read_map: *const u8,
    write_map: *const u8,
    fuel: &mut i64,
) -> u64;

const ENTRY_PARAMETERS: usize = 6;

/// The fewest bytes that the host maps at a time.
const HOST_PAGE_BYTES: usize = 4_096;

/// The size at which the shared cache is emptied.
const MAX_SHARED_BYTES: usize = 4 << 20;

static HOST_INSTRUCTION_SET: LazyLock<Result<OwnedTargetIsa, String>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    let is_verified = cfg!(debug_assertions).to_string();
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", &is_verified),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).map_err(|cause| cause.to_string())?;
    }
    cranelift_native::builder()?
        .finish(settings::Flags::new(flags))
        .map_err(|cause| cause.to_string())
});

/// Compiled code that several translators have in common, for a program that runs the same guest
/// code many times over. It changes speed only. A clone refers to the same code as its original.
#[derive(Clone, Default)]
pub struct SharedCode {
    cache: Arc<Mutex<SharedCodeCache>>,
}

/// Compiled code, by the text of the function that it was compiled from.
///
/// A region holds no address of the host's, so the same text always gives the same code.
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
    pub entry: Entry,
    /// The size of the memory.
    pub bytes: usize,
}

impl Code {
    /// Compiles the [`Entry`] whose body `build` writes, unless `shared_code` has it already.
    pub fn new(
        shared_code: Option<&SharedCode>,
        build: impl FnOnce(&mut Function, TargetFrontendConfig),
    ) -> Result<Arc<Self>, String> {
        let instruction_set = HOST_INSTRUCTION_SET.clone()?;
        let module = JITModule::new(JITBuilder::with_isa(
            instruction_set,
            default_libcall_names(),
        ));
        let mut context = module.make_context();
        let host_word = AbiParam::new(types::I64);
        let signature = &mut context.func.signature;
        signature.params.extend([host_word; ENTRY_PARAMETERS]);
        signature.returns.push(host_word);
        build(&mut context.func, module.target_config());

        let Some(shared) = shared_code else {
            return Self::compile(module, context);
        };
        let text = context.func.to_string();
        if let Ok(cache) = shared.cache.lock()
            && let Some(code) = cache.by_text.get(&text)
        {
            return Ok(code.clone());
        }
        let code = Self::compile(module, context)?;
        if let Ok(mut cache) = shared.cache.lock() {
            cache.insert(text, code.clone());
        }
        Ok(code)
    }

    fn compile(mut module: JITModule, mut context: Context) -> Result<Arc<Self>, String> {
        let function = module
            .declare_anonymous_function(&context.func.signature)
            .map_err(|cause| cause.to_string())?;
        module
            .define_function(function, &mut context)
            .map_err(|cause| cause.to_string())?;
        module
            .finalize_definitions()
            .map_err(|cause| cause.to_string())?;
        let code_bytes = context
            .compiled_code()
            .map_or(0, |code| code.code_buffer().len());
        let pointer = module.get_finalized_function(function);
        #[expect(unsafe_code, reason = "it is generated code")]
        // SAFETY: the function has the signature of an `Entry`, in the host's calling convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(pointer) };
        Ok(Arc::new(Self {
            module: Mutex::new(Some(module)),
            entry,
            bytes: code_bytes.next_multiple_of(HOST_PAGE_BYTES),
        }))
    }
}

impl Drop for Code {
    #[expect(unsafe_code, reason = "it frees generated code")]
    fn drop(&mut self) {
        if let Ok(module) = self.module.get_mut()
            && let Some(module) = module.take()
        {
            // SAFETY: `entry` is called only while its `Code` lives.
            unsafe { module.free_memory() }
        }
    }
}

#[cfg(test)]
mod tests {
    use cranelift_codegen::cursor::{Cursor, FuncCursor};
    use cranelift_codegen::ir::InstBuilder;

    use super::*;

    /// Compiles a function that returns 0.
    fn compile(shared_code: Option<&SharedCode>) -> Arc<Code> {
        let build = |function: &mut Function, _| {
            let block = function.dfg.make_block();
            for _ in 0..ENTRY_PARAMETERS {
                function.dfg.append_block_param(block, types::I64);
            }
            let mut cursor = FuncCursor::new(function);
            cursor.insert_block(block);
            let zero = cursor.ins().iconst(types::I64, 0);
            cursor.ins().return_(&[zero]);
        };
        Code::new(shared_code, build).unwrap()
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
