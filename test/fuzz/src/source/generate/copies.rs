//! Copies of whole objects, and `memcpy`, `memmove` and `memset` on parts of them.

use super::Generator;
use super::types::Type;

/// The upper half of a work-item's row of `out`.
const WRITABLE_BYTES: u32 = 32;

/// Something that may be treated as bytes.
struct Bytes {
    text: String,
    size: u32,
    /// The size of its elements.
    grain: u32,
}

impl Generator<'_> {
    pub(super) fn copy_whole(&mut self) -> Option<()> {
        let has_twin =
            |ty: &Type| self.objects.iter().filter(|o| o.ty.holds(|t| t == ty)).count() > 1;
        let shared: Vec<Type> =
            self.objects.iter().map(|o| o.ty.clone()).filter(has_twin).collect();
        let target = self.place(|object, part| {
            let is_repeated = shared.contains(&object.ty)
                || !part.path.is_empty() && matches!(object.ty, Type::Array(..));
            is_repeated && !part.ty.is_leaf()
        })?;
        let source =
            self.place(|object, part| part.ty == target.ty && object.is_raw == target.is_raw)?;
        let (to, from) = (target.text, source.text);
        self.line(match target.ty {
            _ if to == from => return None,
            Type::Array(..) => format!("__builtin_memmove(&{to}, &{from}, sizeof {to});"),
            _ => format!("{to} = {from};"),
        });
        Some(())
    }

    fn bytes(&mut self) -> Option<Bytes> {
        // A pointer to a member of a packed struct would claim too much alignment, but one to
        // `uchar` claims none.
        let place = self.place(|object, part| {
            object.is_raw && !part.ty.is_leaf() && part.ty.dense_size().is_some()
        })?;
        let grain = place.ty.as_row().map_or(4, |(element, _)| element.bytes);
        Some(Bytes { size: place.ty.dense_size()?, text: place.text, grain })
    }

    /// A length that fits in `room` bytes.
    fn extent(&mut self, room: u32, grain: u32) -> u32 {
        let length = self.rng.u32(1..=room.min(WRITABLE_BYTES));
        if self.chance(75) { length.next_multiple_of(grain).min(room) } else { length }
    }

    /// An address in `bytes` that has `length` bytes after it.
    fn window(&mut self, bytes: &Bytes, length: u32) -> String {
        let grain = if self.chance(75) { bytes.grain } else { 1 };
        let index = self.index((bytes.size - length) / grain + 1);
        format!("(uchar *)&{} + ({index}) * {grain}", bytes.text)
    }

    /// Usually `most` itself.
    fn count(&mut self, most: u32) -> String {
        if self.chance(10) { self.index(most + 1) } else { most.to_string() }
    }

    pub(super) fn copy_bytes(&mut self) -> Option<()> {
        let own = self.bytes()?;
        let other = if self.chance(25) { self.bytes() } else { None };
        let room = other.as_ref().map_or(own.size, |other| other.size.min(own.size));
        let length = self.extent(room, own.grain).min(WRITABLE_BYTES);
        let (window, count) = (self.window(&own, length), self.count(length));
        let line = match (other, self.rng.u32(..10)) {
            (Some(other), _) => {
                format!("__builtin_memmove({window}, {}, {count});", self.window(&other, length))
            }
            (None, 0..5) => format!("__builtin_memcpy({window}, in + x * 16 + 4, {count});"),
            (None, 5) => format!("__builtin_memcpy({window}, in, {count});"),
            (None, 6..8) if length <= 8 => {
                format!(
                    "{{ ulong t = 0; __builtin_memcpy(&t, {window}, {count}); s += t ^ t >> 32; }}"
                )
            }
            (None, _) => format!("__builtin_memcpy(out + x * 16 + 8, {window}, {count});"),
        };
        self.line(line);
        Some(())
    }

    pub(super) fn set_bytes(&mut self) -> Option<()> {
        let bytes = self.bytes()?;
        let length =
            if self.chance(20) { bytes.size } else { self.extent(bytes.size, bytes.grain) };
        let (window, count) = (self.window(&bytes, length), self.count(length));
        let byte = if self.chance(60) {
            self.pick(&["0", "0", "1", "255"]).into()
        } else {
            self.operand()
        };
        self.line(format!("__builtin_memset({window}, {byte}, {count});"));
        Some(())
    }
}
