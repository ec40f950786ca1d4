//! The passes, by the names that `opt` knows.

use super::pipeline;
use crate::config::{self, Config, DEFER, Scope, annotation};
use crate::llvm::{self, Change, Opcode, PassContext};
use crate::promote::prepare::member_arrays;
use crate::shield::Stage;
use crate::stock::{switch, withheld};
use crate::uniform_combine::{self, Permutes};
use crate::{choose, shield};
use anyhow::{Context, Result, ensure};
use std::ffi::CStr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    NoteArrays,
    Claim,
    PromoteEarly,
    TrackWithheld,
    Promote(Scope),
    UniformCombine,
    Shield,
    Release,
}

impl Pass {
    pub const ALL: [Pass; 9] = [
        Pass::NoteArrays,
        Pass::Claim,
        Pass::PromoteEarly,
        Pass::TrackWithheld,
        Pass::Promote(Scope::AnyHome),
        Pass::Promote(Scope::RegistersOnly),
        Pass::UniformCombine,
        Pass::Shield,
        Pass::Release,
    ];

    /// Promotion checks its own. The others have parameters only for the default pipelines.
    fn accepts(self, parameters: &str) -> bool {
        match self {
            Pass::Promote(_) => true,
            Pass::PromoteEarly => speed_level(parameters).is_some(),
            Pass::Shield => parameters == shield::EARLY,
            Pass::Release | Pass::UniformCombine => parameters == DEFER,
            Pass::NoteArrays | Pass::Claim | Pass::TrackWithheld => false,
        }
    }
}

fn speed_level(parameters: &str) -> Option<u32> {
    (1..=3).find(|level| parameters == format!("O{level}"))
}

impl llvm::Pass for Pass {
    fn name(&self) -> &'static CStr {
        match self {
            Pass::NoteArrays => c"wavelift-note-arrays",
            Pass::Claim => c"wavelift-claim",
            Pass::PromoteEarly => c"wavelift-promote-early",
            Pass::TrackWithheld => c"wavelift-track-withheld",
            Pass::Promote(scope) => scope.pass_name(),
            Pass::UniformCombine => uniform_combine::NAME,
            Pass::Shield => shield::NAME,
            Pass::Release => c"wavelift-release",
        }
    }

    /// `-opt-bisect-limit` must not let LLVM's faults back in.
    fn is_required(&self) -> bool {
        matches!(self, Pass::Claim | Pass::Shield | Pass::Release)
    }

    fn run(&self, context: &mut PassContext, parameters: &str) -> Result<Change> {
        ensure!(
            parameters.is_empty() || self.accepts(parameters),
            "{} takes no parameters, but was given '{parameters}'",
            self.name().to_string_lossy()
        );
        let function = context.function();
        if !pipeline::is_amdgpu(&context.module().triple()) {
            return Ok(Change::None);
        }
        if function.has_flag("optnone") {
            let is_shield = matches!(self, Pass::Shield) && parameters != shield::EARLY;
            return Ok(if is_shield {
                shield::raise(context, Stage::Frames)
            } else {
                Change::None
            });
        }
        let machine = context.machine().context("this LLVM has no AMDGPU target machine")?;
        match *self {
            Pass::NoteArrays => {
                // Promotion reports a bad shape or annotation, once.
                let is_wanted = config::required_group_shape(function).is_ok()
                    && !switch::is_opted_out(context, function);
                Ok(is_wanted
                    .then(|| member_arrays::note(context).ok())
                    .flatten()
                    .unwrap_or_default())
            }
            Pass::Claim => {
                if !switch::claim(context, function) {
                    return Ok(switch::unseal(context));
                }
                annotation::copy_goal_to_attribute(context)?;
                choose::note_code(context);
                Ok(Change::Instructions)
            }
            Pass::Release => {
                let config = Config::read(context, Scope::AnyHome, parameters).ok();
                choose::finish(context, config.as_ref())
            }
            Pass::TrackWithheld => Ok(withheld::track(context)),
            Pass::Shield => {
                shield::check_option()?;
                if parameters == shield::EARLY {
                    return Ok(shield::raise(context, Stage::Optimiser));
                }
                config::required_group_shape(function)?;
                Ok(shield::raise_all(context))
            }
            Pass::UniformCombine => {
                // LLVM's analyses crash on a shape that its verifier accepts.
                config::required_group_shape(function)?;
                let permutes = if parameters == DEFER { Permutes::Keep } else { Permutes::Fold };
                Ok(uniform_combine::run(context, permutes))
            }
            Pass::PromoteEarly => {
                let has_objects =
                    function.entry().instructions().any(|i| i.opcode() == Opcode::Alloca);
                // The late pass reports a bad setting, once.
                match has_objects.then(|| Config::read(context, Scope::AnyHome, DEFER)) {
                    Some(Ok(config)) if !switch::is_opted_out(context, function) => {
                        choose::early(context, &config, speed_level(parameters))
                    }
                    _ => Ok(Change::None),
                }
            }
            Pass::Promote(scope) => {
                let config = Config::read(context, scope, parameters)?;
                if config.checks_plans {
                    machine.check_feature_names()?;
                }
                if switch::is_opted_out(context, function) {
                    return Ok(Change::None);
                }
                choose::late(context, &config)
            }
        }
    }
}
