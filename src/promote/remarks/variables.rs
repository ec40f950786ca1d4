//! Tells of source variables, which SROA may have split into many allocas.

use super::explanation::{Explanation, with_reason};
use super::reporter::Reporter;
use crate::llvm::{Location, Remark, RemarkKind, Value};
use crate::promote::analysis;
use rustc_hash::FxHashMap;

/// What becomes of some bytes of an alloca.
pub struct Fate<'ir> {
    pub kind: RemarkKind,
    pub alloca: Value<'ir>,
    /// `None` for all of them.
    pub bytes: Option<u32>,
    pub verb: &'static str,
    pub explanation: Explanation,
    /// The use that is to blame.
    pub at: Option<Value<'ir>>,
}

/// What the pieces of one variable have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin<'ir> {
    Declared(String, Option<Location>),
    /// SROA can drop the debug records, and leaves only the start of the variable's life.
    Started(Location),
    Whole(Value<'ir>),
}

fn start(alloca: Value) -> Option<Location> {
    let is_start = |user: &Value| user.intrinsic() == Some("lifetime.start");
    alloca.users().filter(is_start).find_map(Value::location)
}

fn origin(alloca: Value<'_>) -> Origin<'_> {
    match (alloca.variables().first(), alloca.name().split_once(".sroa.")) {
        (Some(variable), _) => Origin::Declared(variable.name(), variable.location()),
        (None, Some((whole, _))) if !whole.is_empty() => Origin::Declared(whole.into(), None),
        _ if alloca.allocated_type().is_aggregate() => Origin::Whole(alloca),
        _ => start(alloca).map_or(Origin::Whole(alloca), Origin::Started),
    }
}

/// The variable's declaration, or else the first line that uses it.
fn location(alloca: Value) -> Option<Location> {
    let declared = alloca.variables().iter().find_map(|variable| variable.location());
    // A use list has the newest first.
    declared.or_else(|| start(alloca)).or_else(|| alloca.users().filter_map(Value::location).last())
}

impl Reporter<'_> {
    /// Starts a remark with "'window' (80 bytes) in kernel 'blur'".
    pub(super) fn about(&self, kind: RemarkKind, name: &'static str, alloca: Value) -> Remark {
        self.about_bytes(kind, name, alloca, alloca.static_alloca_size())
    }

    fn about_bytes(
        &self,
        kind: RemarkKind,
        name: &'static str,
        alloca: Value,
        bytes: Option<u64>,
    ) -> Remark {
        let variable = match (origin(alloca), alloca.static_alloca_size()) {
            (Origin::Declared(name, _), _) => name,
            (Origin::Started(at), piece @ Some(own)) if piece < bytes => {
                at.variables_larger_than(own).join(", ")
            }
            _ => alloca.name(),
        };
        let remark = Remark::new(kind, name, location(alloca));
        let remark = match variable.as_str() {
            "" => remark.text("a local variable"),
            _ => remark.text("'").field("Variable", variable).text("'"),
        };
        let remark = match bytes {
            Some(bytes) => remark.text(" (").field("Bytes", bytes).text(" bytes)"),
            None => remark,
        };
        let kind =
            if self.context.function().is_kernel() { " in kernel '" } else { " in function '" };
        remark.text(kind).field("Kernel", self.function_name()).text("'")
    }

    /// One remark for each variable and verb. The first piece gives the reason.
    pub(super) fn tell(&self, fates: Vec<Fate>) {
        let mut sizes: FxHashMap<Origin, Option<u64>> = FxHashMap::default();
        let instructions = self.context.function().instructions().filter(|_| !fates.is_empty());
        for alloca in instructions.filter(|&it| analysis::is_private_alloca(it)) {
            let sum = sizes.entry(origin(alloca)).or_insert(Some(0));
            *sum = sum.zip(alloca.static_alloca_size()).map(|(sum, own)| sum.saturating_add(own));
        }
        let mut parts: FxHashMap<(Origin, &str), u64> = FxHashMap::default();
        for fate in &fates {
            let bytes = fate.bytes.map(u64::from).or(fate.alloca.static_alloca_size());
            let part = parts.entry((origin(fate.alloca), fate.verb)).or_default();
            *part = part.saturating_add(bytes.unwrap_or_default());
        }
        for fate in &fates {
            let Some(((origin, verb), part)) =
                parts.remove_entry(&(origin(fate.alloca), fate.verb))
            else {
                continue;
            };
            let remark =
                self.about_bytes(fate.kind, fate.explanation.name, fate.alloca, sizes[&origin]);
            let remark = match sizes[&origin].is_some_and(|whole| part < whole) {
                true => remark
                    .text(format!(" {verb} in part ("))
                    .field("PartBytes", part)
                    .text(" bytes)"),
                false => remark.text(format!(" {verb}")),
            };
            self.emit(with_reason(remark, &fate.explanation, fate.at));
        }
    }
}
