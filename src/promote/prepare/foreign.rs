//! Splits a pointer that is either private or foreign, as in `c ? &table[i] : &fallback`.
//!
//! It becomes a flag and two pointers, one for each kind, and each access becomes a branch. That is
//! right for any foreign pointer. A comparison also needs the two kinds never to be equal, which
//! holds as the object's address goes nowhere else.

use super::dry_run::{self, Hopeless};
use super::listener::{Listener, Nobody};
use crate::config::Config;
use crate::llvm::{Builder, Change, DeadInstructions, Opcode, PassContext, Value, forward_slice};
use crate::promote::analysis::{self, Refused};
use crate::promote::object::{MemoryIntrinsic, Reason, limits};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

/// One of the two pointers is poison.
#[derive(Clone, Copy)]
struct Halves<'ir> {
    is_private: Value<'ir>,
    private: Value<'ir>,
    foreign: Value<'ir>,
}

/// The pointers of the objects that are split, and the instructions that must change.
#[derive(Default)]
struct Split<'ir> {
    own: FxHashSet<Value<'ir>>,
    /// Those that may be foreign, in program order.
    mixed: Vec<Value<'ir>>,
    users: FxHashSet<Value<'ir>>,
}

pub fn run(context: &mut PassContext, config: &Config, listener: &dyn Listener) -> Result<Change> {
    // Most functions have nothing of the kind, and a copy is costly.
    let addresses = analysis::addresses(context.function());
    let is_other =
        |it: Value| it.ty().pointer_space().is_some() && !addresses.contains(&it) && !it.is_null();
    let meets = |user: Value| {
        (is_merge(user) || user.opcode() == Opcode::ICmp) && user.operands().any(is_other)
    };
    if !addresses.iter().flat_map(|address| address.users()).any(meets) {
        return Ok(Change::None);
    }
    let all = Hopeless::default();
    match dry_run::attempt(context, config, |copy| split(copy, &all, &Nobody))? {
        Some(hopeless) if split(context, &hopeless, listener)? => Ok(Change::ControlFlow),
        _ => Ok(Change::None),
    }
}

/// Whether an object is refused only for pointers that could be split.
pub fn can_split(object: &Refused) -> bool {
    Split::of(object).is_some()
}

fn is_merge(value: Value) -> bool {
    matches!(value.opcode(), Opcode::Phi | Opcode::Select)
}

fn split(context: &mut PassContext, hopeless: &Hopeless, listener: &dyn Listener) -> Result<bool> {
    let (survey, hopeless) = (analysis::survey(context)?, hopeless.allocas(context));
    let mut all = Split::default();
    for object in survey.refused.iter().filter(|it| !hopeless.contains(&it.allocas[0])) {
        if let Some(Split { own, mixed, users }) = Split::of(object) {
            object.allocas.iter().for_each(|&alloca| listener.split(context, alloca));
            all.own.extend(own);
            all.mixed.extend(mixed);
            all.users.extend(users);
        }
    }
    if all.own.is_empty() {
        return Ok(false);
    }
    let (builder, mut dead) = (Builder::new(context.function()), DeadInstructions::default());
    let halves = all.halves(&builder);
    for &user in survey.order.instructions.iter().filter(|it| all.users.contains(it)) {
        builder.before(user);
        let result = match user.opcode() {
            Opcode::ICmp => Some(compare(
                &builder,
                user,
                [0, 1].map(|n| all.of_any(&builder, &halves, user.operand(n))),
            )),
            _ => branch(&builder, &halves, user, &[]),
        };
        match result {
            Some(result) => dead.replace(user, result),
            None => dead.erase(user),
        }
    }
    for &pointer in &all.mixed {
        pointer.drop_from_assumptions();
        dead.erase(pointer);
    }
    let built = builder.finish();
    context.forget_analyses(Change::ControlFlow);
    let orphans = context.erase(dead);
    context.erase_if_dead(built.iter().rev().chain(&orphans));
    Ok(true)
}

impl<'ir> Split<'ir> {
    /// `None` unless foreign pointers are all that holds the object back.
    fn of(object: &Refused<'ir>) -> Option<Split<'ir>> {
        object.refusals.iter().all(|it| it.reason == Reason::MeetsUnknownPointer).then_some(())?;
        let own: FxHashSet<Value> = object.pointers.iter().copied().collect();
        let is_other =
            |it: Value| it.ty().pointer_space().is_some() && !own.contains(&it) && !it.is_undef();
        let meets = |user: &Value| user.operands().any(is_other);
        // A null counts as foreign, so that no private half is one.
        let merges = object.pointers.iter().copied().filter(|&it| is_merge(it)).filter(meets);
        let is_mixed = forward_slice(merges, |user| own.contains(&user));
        let mixed: Vec<Value> =
            object.pointers.iter().copied().filter(|it| is_mixed.contains(it)).collect();
        let mut users = FxHashSet::default();
        for &pointer in &object.pointers {
            for user in pointer.users() {
                let is_access = matches!(user.opcode(), Opcode::Load | Opcode::Store)
                    || MemoryIntrinsic::of(user).is_some();
                match (user.opcode(), is_mixed.contains(&pointer)) {
                    (Opcode::ICmp, is_mixed) if is_mixed || meets(&user) => _ = users.insert(user),
                    // As a number, it may become a foreign pointer's distance, and so get away.
                    (Opcode::PtrToInt, true) => return None,
                    (_, false) | (Opcode::Gep | Opcode::Phi | Opcode::Select, _) => {}
                    (Opcode::AddrSpaceCast, _) if own.contains(&user) => {}
                    _ if is_access => _ = users.insert(user),
                    _ if user.intrinsic() == Some("assume") => {}
                    _ => return None,
                }
            }
        }
        let branches = users.iter().filter(|user| user.opcode() != Opcode::ICmp).count();
        (branches <= limits::SPLIT_CHOICES).then_some(Split { own, mixed, users })
    }

    fn of_any(
        &self,
        builder: &Builder<'ir>,
        halves: &FxHashMap<Value<'ir>, Halves<'ir>>,
        pointer: Value<'ir>,
    ) -> Halves<'ir> {
        let (flag, poison) = (builder.module.int(1), pointer.ty().poison());
        halves.get(&pointer).copied().unwrap_or(match self.own.contains(&pointer) {
            true => Halves { is_private: flag.constant(1), private: pointer, foreign: poison },
            false => Halves { is_private: flag.zero(), private: poison, foreign: pointer },
        })
    }

    fn halves(&self, builder: &Builder<'ir>) -> FxHashMap<Value<'ir>, Halves<'ir>> {
        let mut all = FxHashMap::default();
        for &pointer in &self.mixed {
            builder.before(pointer);
            let of = |operand: u32| self.of_any(builder, &all, pointer.operand(operand));
            let [is_private, private, foreign] = match pointer.opcode() {
                Opcode::Phi => {
                    [builder.module.int(1), pointer.ty(), pointer.ty()].map(|ty| builder.phi(ty))
                }
                Opcode::Select => {
                    let [then, otherwise] = [1, 2].map(|arm| of(arm).parts());
                    // All three must agree, even if the condition is undef.
                    let condition = builder.freeze(pointer.operand(0));
                    [0, 1, 2].map(|n| builder.select(condition, then[n], otherwise[n]))
                }
                _ => {
                    let step = |base| builder.repeat(pointer, &[(0, base)]);
                    [of(0).is_private, step(of(0).private), step(of(0).foreign)]
                }
            };
            all.insert(pointer, Halves { is_private, private, foreign });
        }
        for phi in self.mixed.iter().filter(|it| it.opcode() == Opcode::Phi) {
            for (source, from) in phi.operands().zip(phi.incoming_blocks()) {
                let parts =
                    all[phi].parts().into_iter().zip(self.of_any(builder, &all, source).parts());
                parts.for_each(|(phi, part)| phi.add_incoming(part, from));
            }
        }
        all
    }
}

impl<'ir> Halves<'ir> {
    fn parts(self) -> [Value<'ir>; 3] {
        [self.is_private, self.private, self.foreign]
    }
}

/// Private memory counts as lying above all other.
fn compare<'ir>(
    builder: &Builder<'ir>,
    old: Value<'ir>,
    [left, right]: [Halves<'ir>; 2],
) -> Value<'ir> {
    let within = |a, b| builder.compare_pointers(old.predicate(), a, b);
    let alike = builder.select(
        left.is_private,
        within(left.private, right.private),
        within(left.foreign, right.foreign),
    );
    let [first, second] = [left, right].map(|side| builder.resize(side.is_private, 32, false));
    let unlike = builder.compare(old.predicate(), first, second);
    builder.select(builder.xor(left.is_private, right.is_private), unlike, alike)
}

/// Repeats an access for each kind of each mixed operand that is not `chosen` yet.
fn branch<'ir>(
    builder: &Builder<'ir>,
    halves: &FxHashMap<Value<'ir>, Halves<'ir>>,
    access: Value<'ir>,
    chosen: &[(u32, Value<'ir>)],
) -> Option<Value<'ir>> {
    let mut open = chosen.last().map_or(0, |&(operand, _)| operand + 1)..access.operand_count();
    let Some((operand, pointer)) = open.find_map(|n| Some((n, halves.get(&access.operand(n))?)))
    else {
        return Some(builder.repeat(access, chosen)).filter(|_| access.opcode() == Opcode::Load);
    };
    let [private, foreign] = [pointer.private, pointer.foreign].map(|half| {
        move || branch(builder, halves, access, &[chosen, &[(operand, half)]].concat())
    });
    builder.either(pointer.is_private, [("private", &private), ("foreign", &foreign)])
}
