//! Keeps pieces that hold only pointers typed as pointers.
//!
//! A pointer that passes through an integer loses its provenance, and some address spaces forbid
//! the cast. Splitting has put each dword of a pointer in a piece of its own. Where every access
//! treats those pieces as one pointer, the first takes the others over.

use crate::llvm::{Module, Type};
use crate::promote::layout;
use crate::promote::model::{Access, Extent, Object, Part, Transfer};
use crate::promote::refusal::{Reason, Refusal};

/// A pointer type, and the piece that holds each of its dwords.
struct Candidate {
    ty: Type,
    pieces: Vec<usize>,
    is_valid: bool,
    is_copied_in: bool,
    is_copied_out: bool,
}

/// The offset and type of each pointer that an access loads or stores.
fn pointers_in(module: Module, access: &Access) -> Vec<(u32, Type)> {
    let Extent::Typed(ty) = access.extent else { return Vec::new() };
    let mut leaves = layout::leaves(module, ty);
    leaves.retain(|(_, ty)| ty.pointer_space().is_some());
    leaves
}

/// The pieces of the first `words` parts, if those are whole dwords, one after another.
fn dword_pieces(parts: &[Part], words: usize) -> Option<Vec<usize>> {
    let run = parts.get(..words)?;
    let is_next_dword = |(word, part): (u32, &Part)| {
        (part.at, part.bytes, part.byte) == (run[0].at + 4 * word, 4, Some(0))
            && part.slots == run[0].slots
    };
    (0..).zip(run).all(is_next_dword).then(|| run.iter().map(|part| part.piece).collect())
}

pub fn retype(module: Module, object: &mut Object) -> Result<(), Refusal> {
    let pointers: Vec<_> = object.accesses.iter().map(|a| pointers_in(module, a)).collect();
    if pointers.iter().all(Vec::is_empty) {
        return Ok(());
    }
    if !object.is_volatile {
        let candidates = find(module, object, &pointers);
        merge(object, &candidates);
    }
    check_non_integral(module, object, &pointers)
}

fn find(module: Module, object: &Object, pointers: &[Vec<(u32, Type)>]) -> Vec<Candidate> {
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut owners: Vec<Option<usize>> = vec![None; object.pieces.len()];
    for (access, pointers) in object.accesses.iter().zip(pointers) {
        for &(at, ty) in pointers {
            let from = access.parts.partition_point(|part| part.at < at);
            let words = module.store_size(ty).div_ceil(4) as usize;
            if let Some(pieces) = dword_pieces(&access.parts[from..], words)
                && pieces.is_sorted_by(|a, b| a < b)
                && pieces.iter().all(|&piece| owners[piece].is_none())
            {
                pieces.iter().for_each(|&piece| owners[piece] = Some(candidates.len()));
                let (is_copied_in, is_copied_out) = (false, false);
                candidates.push(Candidate {
                    ty,
                    pieces,
                    is_valid: true,
                    is_copied_in,
                    is_copied_out,
                });
            }
        }
    }
    for (access, pointers) in object.accesses.iter().zip(pointers) {
        let mut next = 0;
        while let Some(part) = access.parts.get(next) {
            let mut taken = 1;
            if let Some(candidate) = owners[part.piece].map(|owner| &mut candidates[owner]) {
                let found = pointers.binary_search_by_key(&part.at, |&(at, _)| at);
                let has_its_type = !matches!(access.extent, Extent::Typed(_))
                    || found.is_ok_and(|leaf| pointers[leaf].1 == candidate.ty);
                if matches!(Transfer::of(access.instruction), Some(Transfer::Copy | Transfer::Move))
                {
                    candidate.is_copied_in |= access.writes;
                    candidate.is_copied_out |= !access.writes;
                }
                let pieces = dword_pieces(&access.parts[next..], candidate.pieces.len());
                if has_its_type && pieces.as_ref() == Some(&candidate.pieces) {
                    taken = candidate.pieces.len();
                } else {
                    candidate.is_valid = false;
                }
            }
            next += taken;
        }
    }
    // Bytes that only pass through need not be a pointer, and one that is poison would spoil it.
    candidates.retain(|c| c.is_valid && !(c.is_copied_in && c.is_copied_out));
    candidates
}

fn merge(object: &mut Object, candidates: &[Candidate]) {
    let mut is_absorbed = vec![false; object.pieces.len()];
    for Candidate { ty, pieces, .. } in candidates {
        let head = &mut object.pieces[pieces[0]];
        (head.pointer, head.slot_bytes) = (Some(*ty), 4 * pieces.len() as u32);
        pieces[1..].iter().for_each(|&piece| is_absorbed[piece] = true);
    }
    let numbers: Vec<usize> = (is_absorbed.iter())
        .scan(0, |kept, &absorbed| Some(std::mem::replace(kept, *kept + usize::from(!absorbed))))
        .collect();
    for access in &mut object.accesses {
        access.parts.retain(|part| !is_absorbed[part.piece]);
        for part in &mut access.parts {
            let piece = &object.pieces[part.piece];
            part.bytes = if piece.pointer.is_some() { piece.slot_bytes } else { part.bytes };
            part.piece = numbers[part.piece];
        }
    }
    let mut absorbed = is_absorbed.into_iter();
    object.pieces.retain(|_| absorbed.next() == Some(false));
}

/// Refuses an object in which a non-integral pointer could meet an integer.
fn check_non_integral(
    module: Module,
    object: &Object,
    pointers: &[Vec<(u32, Type)>],
) -> Result<(), Refusal> {
    let is_non_integral = |&(_, ty): &(u32, Type)| module.is_non_integral(ty);
    if !pointers.iter().flatten().any(is_non_integral) {
        return Ok(());
    }
    for (access, pointers) in object.accesses.iter().zip(pointers) {
        let is_in_pointer_slot = |&(at, ty): &(u32, Type)| {
            let found = access.parts.binary_search_by_key(&at, |part| part.at);
            found.is_ok_and(|part| object.pieces[access.parts[part].piece].pointer == Some(ty))
        };
        let is_safe = match Transfer::of(access.instruction) {
            None => pointers.iter().filter(|leaf| is_non_integral(leaf)).all(is_in_pointer_slot),
            Some(Transfer::Fill) => access.instruction.operand(1).as_signed() == Some(0),
            Some(Transfer::Copy | Transfer::Move) => false,
        };
        if !is_safe {
            return Err(Reason::NonIntegralPointer.at(access.instruction));
        }
    }
    Ok(())
}
