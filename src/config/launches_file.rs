//! Looks functions up in the file that `-wavelift-launches` names.

use crate::llvm::{Function, PassContext, options};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;
use wavelift_model::launches::{File, Index, Recipe, Shape};

/// The path and the time of the last change. A host that compiles many times may see either differ.
type Identity = (String, Option<SystemTime>);

static LAST_READ: Mutex<Option<(Identity, Index)>> = Mutex::new(None);

/// Empty unless the function is a kernel that the file lists.
pub fn shapes(function: Function) -> Result<BTreeSet<Shape>> {
    look_up(|index| match function.is_kernel() {
        true => index.shapes(&function.name(), &function.source_name()),
        false => BTreeSet::new(),
    })
}

pub fn recipe(context: &PassContext) -> Result<Option<Recipe>> {
    let function = context.function();
    look_up(|index| {
        let processor =
            function.attribute("target-cpu").or_else(|| Some(context.machine()?.cpu()))?;
        index.recipe(&function.name(), &function.source_name(), &processor).cloned()
    })
}

fn look_up<T: Default>(find: impl FnOnce(&Index) -> T) -> Result<T> {
    let Some(path) = options::LAUNCHES.given() else { return Ok(T::default()) };
    let modified = Path::new(&path).metadata().and_then(|file| file.modified()).ok();
    let identity = (path, modified);
    let mut last = LAST_READ.lock().unwrap_or_else(PoisonError::into_inner);
    let index = match &mut *last {
        Some((known, index)) if *known == identity => index,
        last => {
            let path = &identity.0;
            let file = File::read(path.as_ref())
                .with_context(|| format!("cannot use the launches file '{path}'"))?;
            &last.insert((identity, file.index())).1
        }
    };
    Ok(find(index))
}
