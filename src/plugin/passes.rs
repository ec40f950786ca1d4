//! The passes, by the names that `opt` knows.

use super::{pipeline, upstream};
use crate::config::{self, Config, DEFER, Scope, opt_out};
use crate::llvm::{self, Change, Opcode, PassContext, options};
use crate::{launches, promote, shield, uniform_combine};
use anyhow::{Context, Result, ensure};
use std::ffi::CStr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    DisableUpstream,
    PromoteEarly,
    Promote(Scope),
    UniformCombine,
    Shield,
    RestoreUpstream,
}

impl Pass {
    pub const ALL: [Pass; 7] = [
        Pass::DisableUpstream,
        Pass::PromoteEarly,
        Pass::Promote(Scope::AnyHome),
        Pass::Promote(Scope::RegistersOnly),
        Pass::UniformCombine,
        Pass::Shield,
        Pass::RestoreUpstream,
    ];
}

impl llvm::Pass for Pass {
    fn name(&self) -> &'static CStr {
        match self {
            Pass::DisableUpstream => c"wavelift-claim",
            Pass::PromoteEarly => c"wavelift-promote-early",
            Pass::Promote(scope) => scope.pass_name(),
            Pass::UniformCombine => uniform_combine::NAME,
            Pass::Shield => shield::NAME,
            Pass::RestoreUpstream => c"wavelift-release",
        }
    }

    /// `-opt-bisect-limit` must not let LLVM's faults back in.
    fn is_required(&self) -> bool {
        matches!(self, Pass::DisableUpstream | Pass::Shield)
    }

    fn run(&self, context: &mut PassContext, parameters: &str) -> Result<Change> {
        ensure!(
            matches!(self, Pass::Promote(_))
                || parameters.is_empty()
                || *self == Pass::RestoreUpstream && parameters == DEFER,
            "{} takes no parameters, but was given '{parameters}'",
            self.name().to_string_lossy()
        );
        let function = context.function();
        if !pipeline::is_amdgpu(&context.module().triple()) || function.has_flag("optnone") {
            return Ok(Change::None);
        }
        let machine = context.machine().context("this LLVM has no AMDGPU target machine")?;
        match *self {
            Pass::DisableUpstream => upstream::disable_promotion(context),
            Pass::RestoreUpstream => Ok(upstream::restore_promotion(context, parameters)),
            Pass::Shield => Ok(shield::run(context)),
            Pass::UniformCombine => {
                // LLVM's analyses crash on a shape that its verifier accepts.
                config::required_group_shape(function)?;
                let is_wanted = options::WAVE_COMBINE.given() != Some(false);
                Ok(if is_wanted { uniform_combine::run(context) } else { Change::None })
            }
            Pass::PromoteEarly => {
                let has_objects =
                    function.entry().instructions().any(|i| i.opcode() == Opcode::Alloca);
                // The late pass reports a bad setting, once.
                match has_objects.then(|| Config::read(context, Scope::AnyHome, DEFER)) {
                    Some(Ok(config)) if !opt_out::is_users(context, function) => {
                        promote::early::run(context, &config)
                    }
                    _ => Ok(Change::None),
                }
            }
            Pass::Promote(scope) => {
                let mut config = Config::read(context, scope, parameters)?;
                if config.checks_plans {
                    machine.check_feature_names()?;
                }
                if opt_out::is_users(context, function) {
                    return Ok(Change::None);
                }
                let bounded = launches::settle_bound(context, &mut config)?;
                Ok(promote::run(context, &config)?.max(bounded))
            }
        }
    }
}
