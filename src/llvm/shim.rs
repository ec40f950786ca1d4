//! The shim's functions and structures, as `cpp-shim/` defines them.

use super::{Bounds, Change, PipelinePoint, RemarkKind};
use llvm_sys::prelude::{
    LLVMBasicBlockRef as BlockRef, LLVMContextRef, LLVMMetadataRef as MetadataRef,
    LLVMModuleRef as ModuleRef, LLVMTypeRef as TypeRef, LLVMValueRef as ValueRef,
};
use llvm_sys::target_machine::LLVMTargetMachineRef;
use std::ffi::{c_char, c_void};
use std::mem::offset_of;

pub type Opaque = *mut c_void;

/// Borrowed bytes, not terminated. A null pointer means "absent".
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text {
    data: *const c_char,
    size: usize,
}

impl Text {
    pub fn of(text: &str) -> Self {
        Self { data: text.as_ptr().cast(), size: text.len() }
    }

    pub fn from_parts(data: *const c_char, size: usize) -> Self {
        Self { data, size }
    }

    pub fn size(self) -> usize {
        self.size
    }

    /// # Safety
    /// The bytes must be live for `'a`.
    pub unsafe fn bytes<'a>(self) -> Option<&'a [u8]> {
        // SAFETY: the caller vouches for the bytes, and null is excluded.
        (!self.data.is_null())
            .then(|| unsafe { std::slice::from_raw_parts(self.data.cast(), self.size) })
    }

    /// # Safety
    /// The bytes must be live.
    pub unsafe fn read(self) -> Option<String> {
        // SAFETY: the bytes are copied at once.
        unsafe { self.bytes() }.map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    }
}

/// Its pointers are valid while the pass runs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PassContext {
    pub function: ValueRef,
    pub analyses: Opaque,
    pub machine: LLVMTargetMachineRef,
}

#[repr(C)]
pub struct Bits {
    pub zero: u64,
    pub one: u64,
}

#[repr(C)]
pub struct RemarkField {
    pub key: Text,
    pub content: Text,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Variable {
    pub node: MetadataRef,
    pub location: MetadataRef,
    pub name: Text,
    pub first_bit: u64,
    pub bits: u64,
    pub operations: *const u64,
    pub operation_count: usize,
}

/// The size of a structure, and the offset of each field.
macro_rules! assert_layout {
    ($name:ty: $size:literal, $($field:ident: $offset:literal),+) => {
        const _: () = assert!(size_of::<$name>() == $size $(&& offset_of!($name, $field) == $offset)+);
    };
}

/// That an enumeration is a byte, and the number of each variant.
macro_rules! assert_numbers {
    ($name:ident: $($variant:ident = $number:literal),+) => {
        const _: () = assert!(size_of::<$name>() == 1 $(&& $name::$variant as u8 == $number)+);
    };
}

// `cpp-shim/Shim.h` asserts the same figures.
assert_layout!(Text: 16, data: 0, size: 8);
assert_layout!(PassContext: 24, function: 0, analyses: 8, machine: 16);
assert_layout!(Bounds: 16, low: 0, high: 8);
assert_layout!(Bits: 16, zero: 0, one: 8);
assert_layout!(RemarkField: 32, key: 0, content: 16);
assert_layout!(Variable: 64, node: 0, location: 8, name: 16, first_bit: 32, bits: 40,
    operations: 48, operation_count: 56);
assert_numbers!(Change: None = 0, Instructions = 1, ControlFlow = 2);
assert_numbers!(RemarkKind: Passed = 0, Missed = 1, Analysis = 2, Warning = 3);
assert_numbers!(PipelinePoint: Start = 0, EarlySimplification = 1, FullLinkEarly = 2,
    AfterInlining = 3, Peephole = 4, VectorizerStart = 5, AheadOfLast = 6, Last = 7,
    AheadOfFullLinkLast = 8, FullLinkLast = 9);

/// Callbacks with which the shim fills a `Vec`; the signature ties the two types together.
pub extern "C" fn push<T>(sink: &mut Vec<T>, item: T) {
    sink.push(item);
}

pub extern "C" fn push_pair<A, B>(sink: &mut Vec<(A, B)>, first: A, second: B) {
    sink.push((first, second));
}

type Push<T> = extern "C" fn(&mut Vec<T>, T);
type PushPair<A, B> = extern "C" fn(&mut Vec<(A, B)>, A, B);

// SAFETY: each declaration matches its definition in `cpp-shim/`.
#[allow(improper_ctypes, reason = "the shim only hands a `Vec` back to its callback")]
unsafe extern "C" {
    pub fn wavelift_machine_of(builder: Opaque) -> LLVMTargetMachineRef;
    pub fn wavelift_fatal_error(message: Text) -> !;
    pub fn wavelift_register_passes(builder: Opaque);
    pub fn wavelift_extend(builder: Opaque, point: PipelinePoint, extension: Opaque);
    pub fn wavelift_ask_before_passes(builder: Opaque);
    pub fn wavelift_run_passes(pass: &PassContext, pipeline: Text) -> bool;
    pub fn wavelift_bool_option(name: Text) -> *const bool;
    pub fn wavelift_unsigned_option(name: Text) -> *const u32;
    pub fn wavelift_parse_unsigned(digits: Text, number: &mut u32) -> bool;
    pub fn wavelift_string_option(name: Text) -> Text;
    pub fn wavelift_replace_option(name: Text, value: Text);
    pub fn wavelift_override_bool_option(name: Text, value: bool);

    pub fn wavelift_reverse_post_order(f: ValueRef, sink: &mut Vec<BlockRef>, push: Push<BlockRef>);
    pub fn wavelift_is_divergent(pass: &PassContext, value: ValueRef) -> bool;
    pub fn wavelift_is_divergent_use(pass: &PassContext, user: ValueRef, operand: u32) -> bool;
    pub fn wavelift_types_may_alias(pass: &PassContext, a: ValueRef, b: ValueRef) -> bool;
    pub fn wavelift_leaves_cycle(pass: &PassContext, from: BlockRef, to: BlockRef) -> bool;
    pub fn wavelift_bounds_by_conditions(
        pass: &PassContext,
        value: ValueRef,
        at: ValueRef,
    ) -> Bounds;
    pub fn wavelift_bounds_by_evolution(pass: &PassContext, value: ValueRef) -> Bounds;
    pub fn wavelift_known_bits(pass: &PassContext, value: ValueRef) -> Bits;
    pub fn wavelift_signed_width(pass: &PassContext, value: ValueRef) -> u32;
    pub fn wavelift_demanded_width(pass: &PassContext, instruction: ValueRef) -> u32;
    pub fn wavelift_loop_of(pass: &PassContext, block: BlockRef) -> Opaque;
    pub fn wavelift_optimise(
        module: ModuleRef,
        machine: LLVMTargetMachineRef,
        pipeline: Text,
        unrolls_and_vectorises: bool,
        register: extern "C" fn(Opaque),
    ) -> bool;
    pub fn wavelift_knows_pass(builder: Opaque, name: Text) -> bool;
    pub fn wavelift_is_global_isel_on() -> bool;
    pub fn wavelift_loop_contains(around: Opaque, block: BlockRef) -> bool;
    pub fn wavelift_loop_parent(inner: Opaque) -> Opaque;
    pub fn wavelift_trip_count(pass: &PassContext, of: Opaque) -> u32;
    pub fn wavelift_max_trip_count(pass: &PassContext, of: Opaque) -> u32;
    pub fn wavelift_dominator(pass: &PassContext, block: BlockRef) -> BlockRef;
    pub fn wavelift_block_frequency(pass: &PassContext, block: BlockRef) -> u64;
    pub fn wavelift_edge_frequency(pass: &PassContext, from: BlockRef, to: BlockRef) -> u64;
    pub fn wavelift_fold_constant(module: ModuleRef, expression: ValueRef) -> ValueRef;
    pub fn wavelift_is_function_alias(value: ValueRef) -> bool;
    pub fn wavelift_forget_analyses(pass: &PassContext, change: Change);
    pub fn wavelift_clear_analyses(pass: &PassContext);
    pub fn wavelift_gep_terms(
        gep: ValueRef,
        sink: &mut Vec<(ValueRef, i64)>,
        push: PushPair<ValueRef, i64>,
    ) -> bool;
    pub fn wavelift_static_alloca_size(alloca: ValueRef, bytes: &mut u64) -> bool;
    pub fn wavelift_param_align(call: ValueRef, argument: u32) -> u64;
    pub fn wavelift_is_fence_in(value: ValueRef, scope: *const c_char) -> bool;
    pub fn wavelift_is_non_integral(module: ModuleRef, ty: TypeRef) -> bool;
    pub fn wavelift_is_interposable(global: ValueRef) -> bool;
    pub fn wavelift_is_inline_viable(pass: &PassContext, callee: ValueRef) -> bool;
    pub fn wavelift_read_constant(m: ModuleRef, source: ValueRef, ty: TypeRef, at: u64)
    -> ValueRef;
    pub fn wavelift_read_through_constant(
        module: ModuleRef,
        pointer: ValueRef,
        ty: TypeRef,
        at: u64,
    ) -> ValueRef;
    pub fn wavelift_intrinsic_name(id: u32) -> Text;
    pub fn wavelift_demangled_name(function: ValueRef, sink: &mut Vec<u8>, push: Push<u8>);
    pub fn wavelift_demangled_parts(function: ValueRef, sink: &mut Vec<u8>, push: Push<u8>);
    pub fn wavelift_distinct_node(context: LLVMContextRef) -> MetadataRef;
    pub fn wavelift_global_metadata(global: ValueRef, kind: *const c_char) -> MetadataRef;
    pub fn wavelift_constant_string(pointer: ValueRef) -> Text;
    pub fn wavelift_opcode(value: ValueRef) -> u32;
    pub fn wavelift_opcode_name(opcode: u32) -> *const c_char;
    pub fn wavelift_feature_bit(machine: LLVMTargetMachineRef, name: Text) -> i32;
    pub fn wavelift_has_feature(pass: &PassContext, bit: u32) -> bool;
    pub fn wavelift_knows_processor(machine: LLVMTargetMachineRef, name: Text) -> bool;
    pub fn wavelift_inlined_triple(machine: LLVMTargetMachineRef) -> Text;
    pub fn wavelift_default_features(pass: &PassContext) -> Text;
    pub fn wavelift_launch_bounds(
        pass: &PassContext,
        sink: &mut Vec<(Text, i64)>,
        push: PushPair<Text, i64>,
    );

    pub fn wavelift_weak_new(value: ValueRef) -> Opaque;
    pub fn wavelift_weak_get(handle: Opaque) -> ValueRef;
    pub fn wavelift_weak_delete(handle: Opaque);
    pub fn wavelift_tracking_new(value: ValueRef) -> Opaque;
    pub fn wavelift_tracking_get(handle: Opaque) -> ValueRef;
    pub fn wavelift_tracking_delete(handle: Opaque);
    pub fn wavelift_simplify(
        instruction: ValueRef,
        operands: *mut ValueRef,
        count: usize,
    ) -> ValueRef;
    pub fn wavelift_destination(terminator: ValueRef, condition: ValueRef) -> BlockRef;
    pub fn wavelift_is_promotable(alloca: ValueRef) -> bool;
    pub fn wavelift_promote_to_ssa(function: ValueRef, allocas: *mut ValueRef, count: usize);
    pub fn wavelift_delete_if_dead(value: ValueRef);
    pub fn wavelift_split_block(first: ValueRef) -> BlockRef;
    pub fn wavelift_move_before(instruction: ValueRef, next: ValueRef);
    pub fn wavelift_set_allocated_type(alloca: ValueRef, contents: TypeRef);
    pub fn wavelift_start_lifetime(alloca: ValueRef, next: ValueRef);
    pub fn wavelift_lower_object_size(call: ValueRef) -> ValueRef;
    pub fn wavelift_drop_droppable_uses(value: ValueRef);
    pub fn wavelift_inline_call(call: ValueRef) -> bool;
    pub fn wavelift_add_function(
        pass: &PassContext,
        like: ValueRef,
        signature: TypeRef,
        name: Text,
    ) -> ValueRef;
    pub fn wavelift_has_call_graph(pass: &PassContext) -> bool;
    pub fn wavelift_delete_function(pass: &PassContext, function: ValueRef);
    pub fn wavelift_copy_definitions(kept: *mut ValueRef, count: usize) -> ValueRef;
    pub fn wavelift_delete_copy(pass: &PassContext);
    pub fn wavelift_verbose_machine(like: LLVMTargetMachineRef, cpu: Text) -> LLVMTargetMachineRef;

    pub fn wavelift_remarks_enabled(pass: &PassContext, pass: *const c_char) -> bool;
    pub fn wavelift_remark(
        pass: &PassContext,
        kind: RemarkKind,
        pass: *const c_char,
        name: Text,
        location: MetadataRef,
        fields: *const RemarkField,
        count: usize,
    );
    pub fn wavelift_error(pass: &PassContext, message: Text);
    pub fn wavelift_variables_of(alloca: ValueRef, sink: &mut Vec<Variable>, push: Push<Variable>);
    pub fn wavelift_variables_at(
        at: MetadataRef,
        sink: &mut Vec<(Text, u64)>,
        push: PushPair<Text, u64>,
    );
    pub fn wavelift_declare_fragment(
        alloca: ValueRef,
        whole: &Variable,
        kept_operations: usize,
        first_bit: u64,
        bits: u64,
    );
    pub fn wavelift_erase_debug_records(instruction: ValueRef);
}
