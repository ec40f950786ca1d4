//! Leaves a function to stock LLVM's late promotion, which runs inside the code generator.

use super::analysis::{self, CallGraph, Handling, StockView};
use super::estimate::stock;
use crate::config::{Config, opt_out};
use crate::llvm::{Change, PassContext, Value};
use crate::shield::arrays::{self, Array};
use std::ffi::CStr;

/// Whether stock LLVM's late promotion can be switched on for the function, and would get it right.
pub fn is_safe(context: &PassContext, config: &Config) -> bool {
    let (function, target) = (context.function(), config.launch.target.as_declared());
    let most_lds = target.processor.traits.addressable_lds.among(target.group_size);
    let finds_lds = function.is_kernel() && CallGraph::of(function).finds_lds;
    let is_safe = |alloca: Value| {
        let view = StockView::of(context.module(), alloca);
        let as_vector = match view.as_vector() {
            Handling::Refuses if alloca.has_tag(stock::WITHHELD) => false,
            _ if stock::is_too_large(function, config, &view) => true,
            // No shield can follow the code generator's passes.
            Handling::Promotes => array(&view).can_be_shielded(context),
            handling => handling == Handling::Refuses,
        };
        let in_lds = match view.in_lds() {
            _ if !function.is_kernel() || view.bytes() > Some(most_lds.0.into()) => true,
            Handling::Promotes => !finds_lds,
            handling => handling == Handling::Refuses,
        };
        as_vector && in_lds
    };
    opt_out::has_switch(context)
        && function.entry().instructions().filter(|&i| analysis::is_private_alloca(i)).all(is_safe)
}

/// Shields the arrays that it may make vectors of. `pass` says in a remark what that changes.
pub fn prepare(context: &mut PassContext, config: &Config, pass: Option<&'static CStr>) -> Change {
    let function = context.function();
    let allocas = function.entry().instructions().filter(|&i| analysis::is_private_alloca(i));
    let indices: Vec<_> = (allocas.map(|alloca| StockView::of(context.module(), alloca)))
        .filter(|view| !stock::is_too_large(function, config, view))
        .filter(|view| view.as_vector() == Handling::Promotes)
        .flat_map(|view| array(&view).indices_at_risk(context))
        .collect();
    arrays::hide(context, &indices, pass)
}

fn array<'ir>(view: &StockView<'ir>) -> Array<'ir> {
    Array { bytes: view.bytes().unwrap_or(0), indices: view.indices().collect() }
}
