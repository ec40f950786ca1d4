//! The passes, by the names that `opt` knows.

use super::{pipeline, upstream};
use crate::config::{self, Config, Scope, opt_out};
use crate::llvm::{Change, PassContext};
use crate::{promote, shield, uniform_combine};
use anyhow::{Result, ensure};
use std::ffi::CStr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    DisableUpstream,
    Promote(Scope),
    UniformCombine,
    Shield,
    RestoreUpstream,
}

impl Pass {
    pub const ALL: [Pass; 6] = [
        Pass::DisableUpstream,
        Pass::Promote(Scope::AnyHome),
        Pass::Promote(Scope::RegistersOnly),
        Pass::UniformCombine,
        Pass::Shield,
        Pass::RestoreUpstream,
    ];

    pub const fn name(self) -> &'static CStr {
        match self {
            Pass::DisableUpstream => c"wavelift-claim",
            Pass::Promote(scope) => scope.pass_name(),
            Pass::UniformCombine => uniform_combine::NAME,
            Pass::Shield => c"wavelift-shield",
            Pass::RestoreUpstream => c"wavelift-release",
        }
    }

    /// `-opt-bisect-limit` must not let LLVM's faults back in.
    pub fn is_required(self) -> bool {
        matches!(self, Pass::DisableUpstream | Pass::Shield)
    }

    pub fn run(self, context: &PassContext, parameters: &str) -> Result<Change> {
        ensure!(
            matches!(self, Pass::Promote(_)) || parameters.is_empty(),
            "{} takes no parameters, but was given '{parameters}'",
            self.name().to_string_lossy()
        );
        let function = context.function();
        let is_ours =
            context.has_target_machine() && pipeline::is_amdgcn(&context.module().triple());
        if !is_ours || function.has_flag("optnone") {
            return Ok(Change::None);
        }
        match self {
            Pass::DisableUpstream => upstream::disable_promotion(context),
            Pass::RestoreUpstream => Ok(upstream::restore_promotion(context)),
            Pass::Shield => Ok(shield::run(context)),
            Pass::UniformCombine => {
                // LLVM's analyses crash on a shape that its verifier accepts.
                config::required_group_shape(function)?;
                let is_wanted = upstream::user_wants_wave_folds();
                Ok(if is_wanted { uniform_combine::run(context) } else { Change::None })
            }
            Pass::Promote(scope) => {
                let config = Config::read(context, scope, parameters)?;
                if opt_out::is_users(context, function) {
                    return Ok(Change::None);
                }
                let change = promote::run(context, &config)?;
                if change != Change::None {
                    opt_out::note_promotion(function);
                }
                Ok(change)
            }
        }
    }
}
