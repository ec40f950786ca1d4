//! The choice of a statement, plain accesses, and control flow.

use super::Generator;
use super::types::{Class, Type};

const DEEPEST_BLOCK: usize = 3;

/// Adds a statement of one kind, unless it finds nothing to work on.
type Writer<G> = fn(&mut G) -> Option<()>;

impl Generator<'_> {
    pub(super) fn statement(&mut self) {
        let kinds: [(u32, Writer<Self>); 32] = [
            (30, Self::write),
            (8, Self::read),
            (6, Self::vector_operation),
            (8, Self::copy_whole),
            (12, Self::copy_bytes),
            (4, Self::set_bytes),
            (8, Self::write_through_pointer),
            (4, Self::choose_row),
            (2, Self::walk_row),
            (3, Self::address_as_words),
            (3, Self::row_by_number),
            (2, Self::variable_length_array),
            (2, Self::spans),
            (2, Self::pointer_table),
            (2, Self::hot_and_cold),
            (3, Self::deep_stack),
            (2, Self::choice_of_fields),
            (3, Self::record_statement),
            (2, Self::algorithm),
            (1, Self::rounds_of_keys),
            (6, Self::call_with_row),
            (4, Self::call_with_element),
            (6, Self::call_with_two_rows),
            (5, Self::call_with_record),
            (14, Self::wave_call),
            (4, Self::search),
            (3, Self::arithmetic),
            (1, Self::call_with_frames),
            (1, Self::barrier),
            (6, Self::branch),
            (6, Self::repeat),
            (2, Self::scope),
        ];
        self.statements_left = self.statements_left.saturating_sub(1);
        while self.weighted(&kinds)(self).is_none() {}
    }

    fn read(&mut self) -> Option<()> {
        let leaf = self.place(|_, part| part.ty.is_leaf())?;
        self.consume(&leaf);
        Some(())
    }

    fn write(&mut self) -> Option<()> {
        let leaf = self.place(|_, part| part.ty.is_leaf())?;
        let (operator, value) = match leaf.ty {
            Type::Pointer(pointer) => ("=", self.address(pointer, false)),
            Type::Scalar(scalar) => {
                let operator = match scalar.class {
                    _ if self.chance(65) => "=",
                    Class::Float if leaf.is_raw => "=",
                    Class::Float | Class::Unsigned => "+=",
                    Class::Signed => "^=",
                };
                let value = self.value();
                let is_literal = self.chance(25);
                (
                    operator,
                    if is_literal { self.literal(scalar) } else { self.converted(scalar, &value) },
                )
            }
            _ => return None,
        };
        self.line(format!("{} {operator} {value};", leaf.text));
        Some(())
    }

    fn vector_operation(&mut self) -> Option<()> {
        let target = self.place(|_, part| matches!(part.ty, Type::Vector(..)))?;
        let Type::Vector(scalar, length) = target.ty else { return None };
        let source =
            self.place(|object, part| part.ty == target.ty && object.is_raw == target.is_raw)?;
        let (target, source) = (target.text, source.text);
        if scalar.class != Class::Float && self.chance(50) {
            let value = self.operand();
            self.line(format!("{target} = {source} ^ ({}){value};", scalar.name()));
        } else {
            let order: String = (0..length).map(|_| self.rng.u32(..length).to_string()).collect();
            self.line(format!("{target} = {source}.s{order};"));
        }
        Some(())
    }

    fn branch(&mut self) -> Option<()> {
        (self.depth < DEEPEST_BLOCK).then_some(())?;
        let (condition, is_divergent) = self.condition();
        self.block(format!("if ({condition}) {{"), is_divergent, |_| {});
        if self.statements_left > 0 && self.chance(40) {
            self.block("else {".to_owned(), is_divergent, |_| {});
        }
        Some(())
    }

    /// A row of branches that each choose many values, which spill unless they become selects.
    fn rounds_of_keys(&mut self) -> Option<()> {
        // It is slow to compile.
        (self.depth == 1 && self.chance(20)).then_some(())?;
        let (ty, count) = (self.pick(&["uint", "uint", "ulong"]), self.rng.u32(12..24));
        let each = format!("_Pragma(\"unroll\") for (uint j = 0; j < {count}; j++)");
        self.line(format!(
            "{{ {ty} all[{count}], keys[{count}], v[{count}]; \
             {each} all[j] = ({ty})in[x * 16 + j % 16] * (2 * j + 1), v[j] = in[x + j];"
        ));
        for _ in 0..self.rng.u32(4..12) {
            let (condition, _) = self.condition();
            let [one, other] = [(); 2].map(|()| self.rng.u32(..count));
            let work = self.pick(&["", "", "keys[0] += x;"]);
            self.line(format!(
                "  if ({condition}) {{ {each} keys[j] = all[(j + {one}) % {count}]; {work} }} \
                 else {each} keys[j] = all[(j + {other}) % {count}]; \
                 {each} v[j] = (v[j] ^ keys[j]) + (v[(j + 1) % {count}] >> 3);"
            ));
        }
        self.line(format!("  {each} s = s * 31 + (uint)(v[j] ^ all[j]); }}"));
        Some(())
    }

    fn repeat(&mut self) -> Option<()> {
        (self.depth < DEEPEST_BLOCK).then_some(())?;
        let (trips, is_divergent) = match self.rng.u32(..10) {
            0..2 => (self.rng.u32(2..=3).to_string(), false),
            2..7 => (format!("({} & 3) + 1", self.uniform()), false),
            _ => (format!("(in[x * 16 + {}] & 3)", self.rng.u32(..16)), true),
        };
        let exit = self.chance(20).then(|| self.condition());
        let is_divergent = is_divergent || exit.as_ref().is_some_and(|exit| exit.1);
        // Unrolling multiplies the time to compile.
        if self.chance(70) {
            self.line("#pragma nounroll");
        }
        let i = self.local_name("i");
        let head = format!("for (uint {i} = 0, end = {trips}; {i} < end; {i}++) {{");
        self.counters.push(i);
        self.block(head, is_divergent, |this| {
            if let Some((condition, _)) = exit {
                this.line(format!("if ({condition}) break;"));
            }
        });
        self.counters.pop();
        Some(())
    }

    fn scope(&mut self) -> Option<()> {
        (self.depth < DEEPEST_BLOCK).then_some(())?;
        self.block("{".to_owned(), false, |_| {});
        Some(())
    }

    fn block(&mut self, head: String, is_divergent: bool, finish: impl FnOnce(&mut Self)) {
        let (outer_objects, was_divergent) = (self.objects.len(), self.is_divergent);
        self.line(&head);
        self.depth += 1;
        self.is_divergent |= is_divergent;
        if head == "{" || self.chance(8) {
            self.declare_object();
        }
        self.statement();
        while self.statements_left > 0 && self.chance(50) {
            self.statement();
        }
        self.observe_objects(outer_objects);
        finish(self);
        self.is_divergent = was_divergent;
        self.depth -= 1;
        self.line("}");
    }
}
