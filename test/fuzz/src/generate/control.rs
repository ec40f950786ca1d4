//! Branches and loops. Each carries the checksum through its phis.

use super::builder::{Generator, Index, Value};

/// The inputs of a phi: a value, and the block that it comes from.
pub type Incoming = Vec<(String, String)>;

fn phi_text(ty: &str, incoming: &[(String, String)]) -> String {
    let inputs: Vec<_> =
        incoming.iter().map(|(value, block)| format!("[ {value}, %{block} ]")).collect();
    format!("phi {ty} {}", inputs.join(", "))
}

impl Generator {
    /// Must directly follow the branch or switch that gave `incoming`.
    pub fn phi(&mut self, ty: &str, incoming: &Incoming) -> String {
        self.define(&phi_text(ty, incoming))
    }

    /// Fills the blocks that a terminator has just named, and joins them.
    fn arms(
        &mut self,
        labels: &[String],
        uniform: bool,
        mut arm: impl FnMut(&mut Self, usize) -> String,
    ) -> Incoming {
        let (join, sum) = (self.fresh("join"), self.body.sum.clone());
        let (mut sums, mut results) = (Vec::new(), Vec::new());
        for (i, label) in labels.iter().enumerate() {
            self.start_block(label);
            self.body.sum.clone_from(&sum);
            let result = self.scoped(|g| g.nested(uniform, |g| arm(g, i)));
            emit!(self, "br label %{join}");
            results.push((result, self.body.block.clone()));
            sums.push((self.body.sum.clone(), self.body.block.clone()));
        }
        self.start_block(&join);
        self.body.sum = self.phi("i32", &sums);
        results
    }

    /// Arm 0 runs where the condition holds, and arm 1 elsewhere.
    pub fn branch(
        &mut self,
        condition: &Value,
        arm: impl FnMut(&mut Self, usize) -> String,
    ) -> Incoming {
        let labels = [self.fresh("then"), self.fresh("else")];
        emit!(self, "br i1 {}, label %{}, label %{}", condition.name, labels[0], labels[1]);
        self.arms(&labels, condition.uniform, arm)
    }

    pub fn switch(&mut self, arm: impl FnMut(&mut Self, usize) -> String) -> Incoming {
        let labels: Vec<_> = (0..self.rng.u32(3..=5)).map(|_| self.fresh("case")).collect();
        let word = self.any_word();
        let selector = value!(self, "urem i32 {}, {}", word.name, labels.len());
        let cases: Vec<_> =
            (1..labels.len()).map(|i| format!("i32 {i}, label %{}", labels[i])).collect();
        emit!(self, "switch i32 {selector}, label %{} [ {} ]", labels[0], cases.join(" "));
        self.arms(&labels, word.uniform, arm)
    }

    pub fn when(&mut self, condition: &Value, inside: impl FnOnce(&mut Self)) {
        let (then, join) = (self.fresh("then"), self.fresh("join"));
        let skipped = (self.body.sum.clone(), self.body.block.clone());
        emit!(self, "br i1 {}, label %{then}, label %{join}", condition.name);
        self.start_block(&then);
        self.scoped(|g| g.nested(condition.uniform, inside));
        emit!(self, "br label %{join}");
        let taken = (self.body.sum.clone(), self.body.block.clone());
        self.start_block(&join);
        self.body.sum = self.phi("i32", &vec![skipped, taken]);
    }

    /// A count in `1..=most`.
    pub fn trip_count(&mut self, most: u32) -> Value {
        if self.chance(25) {
            return Value { name: most.to_string(), uniform: true };
        }
        let word = self.any_word();
        let index = self.bounded(&word.name, most);
        Value { name: value!(self, "add nuw nsw i32 {}, 1", index.name), ..word }
    }

    /// A loop that runs `trips` times and carries values of the given types from the given starts.
    /// `inside` returns their next values, and may return its own test for going round again.
    /// What `inside` leaves in scope stays there after the loop, with no LCSSA phi.
    pub fn repeat(
        &mut self,
        trips: &Value,
        most: u32,
        starts: &[(String, String)],
        inside: impl FnOnce(&mut Self, &Index, &[String]) -> (Vec<String>, Option<String>),
    ) {
        let (head, done, entry) = (self.fresh("loop"), self.fresh("done"), self.body.block.clone());
        let own = [("i32".to_owned(), "0".to_owned()), ("i32".to_owned(), self.body.sum.clone())];
        let starts = [&own, starts].concat();
        let names: Vec<_> = starts.iter().map(|_| self.fresh("%carried")).collect();
        emit!(self, "br label %{head}");
        self.start_block(&head);
        let phi_line = self.body.lines.len();
        let (words, conditions) = (self.body.scope.words.len(), self.body.scope.conditions.len());

        let counter = Index { name: names[0].clone(), bound: most };
        self.body.sum.clone_from(&names[1]);
        self.body.scope.indices.push(counter.clone());
        let (nexts, more) = self.nested(trips.uniform, |g| inside(g, &counter, &names[2..]));
        let count = value!(self, "add nuw nsw i32 {}, 1", counter.name);
        let more = more.unwrap_or_else(|| value!(self, "icmp ult i32 {count}, {}", trips.name));
        emit!(self, "br i1 {more}, label %{head}, label %{done}");

        let nexts = [count, self.body.sum.clone()].into_iter().chain(nexts);
        let latch = &self.body.block;
        let phis = names.iter().zip(starts).zip(nexts).map(|((name, (ty, start)), next)| {
            format!(
                "  {name} = {}",
                phi_text(&ty, &[(start, entry.clone()), (next, latch.clone())])
            )
        });
        self.body.lines.splice(phi_line..phi_line, phis);
        self.start_block(&done);
        // Lanes that left at different times hold different values.
        let scope = &mut self.body.scope;
        let made_inside =
            scope.words[words..].iter_mut().chain(&mut scope.conditions[conditions..]);
        made_inside.for_each(|value| value.uniform &= trips.uniform);
    }

    pub fn count_to(&mut self, count: u32, inside: impl FnOnce(&mut Self, &Index)) {
        let trips = Value { name: count.to_string(), uniform: true };
        self.scoped(|g| {
            g.repeat(&trips, count, &[], |g, counter, _| {
                // Without this, every element would be given the same value.
                for uniform in [true, false] {
                    let name = value!(g, "add i32 {}, {}", g.word(uniform).name, counter.name);
                    g.body.scope.words.push(Value { name, uniform });
                }
                inside(g, counter);
                (Vec::new(), None)
            });
        });
    }

    pub fn conditional(&mut self) {
        let condition = self.condition();
        if self.chance(50) {
            return self.when(&condition, |g| g.statements(2));
        }
        // After a divergent branch, a phi of uniform values is not uniform.
        let arms = self.branch(&condition, |g, _| {
            g.statements(1);
            g.word(true).name
        });
        let name = self.phi("i32", &arms);
        self.body.scope.words.push(Value { name, ..condition });
    }

    /// An index that only a branch keeps in bounds, with its GEP above or below that branch.
    pub fn guarded_index(&mut self) {
        let Some(object) = self.pick_recent(|scope| scope.allocas.iter().collect()) else { return };
        let column = self.pick(&self.memory.objects[object].view.columns());
        let Some(&outer) = column.dimensions.first() else { return };
        let word = self.any_word();
        let loose = value!(self, "urem i32 {}, {}", word.name, 2 * outer.count);
        let index = value!(self, "sub i32 {loose}, {}", self.below(outer.count));
        let fits = Value { name: value!(self, "icmp ult i32 {index}, {}", outer.count), ..word };
        let first = self.offset(&self.memory.base(object), column.offset as i32);
        let address = format!("getelementptr [{} x i8], {first}, i32 {index}", outer.stride);
        let early = self.chance(40).then(|| self.define(&address));
        self.when(&fits, |g| {
            let name = early.unwrap_or_else(|| g.define(&address));
            let mut pointer =
                first.moved(name, (0..outer.count).map(|i| (i * outer.stride) as i32));
            pointer.pointee = column.element;
            g.body.scope.indices.push(Index { name: index, bound: outer.count });
            g.adopt(pointer);
            g.statements(1);
        });
    }

    /// A loop whose lanes may leave at different times, at its end or from its middle.
    pub fn general_loop(&mut self) {
        let most = self.rng.u32(2..=5);
        let mut trips = self.trip_count(most);
        let breaks = self.chance(40);
        trips.uniform &= !breaks;
        let (start, after) = (self.word(true).name, self.fresh("after"));
        let mut exits = Vec::new();
        self.repeat(&trips, most, &[("i32".into(), start)], |g, _, carried| {
            g.body.scope.words.push(Value { name: carried[0].clone(), uniform: true });
            g.condition();
            g.statements(2);
            if breaks {
                let (leave, rest) = (g.condition(), g.fresh("rest"));
                emit!(g, "br i1 {}, label %{after}, label %{rest}", leave.name);
                exits.push((g.body.sum.clone(), g.body.block.clone()));
                g.start_block(&rest);
                g.scoped(|g| g.statements(1));
            }
            (vec![value!(g, "add i32 {}, {}", carried[0], g.rng.i32(..) | 1)], None)
        });
        if breaks {
            emit!(self, "br label %{after}");
            exits.push((self.body.sum.clone(), self.body.block.clone()));
            self.start_block(&after);
            self.body.sum = self.phi("i32", &exits);
        }
        self.statements(1);
    }
}
