//! Pointers that meet other pointers: selects, phis, nulls, comparisons and differences.

use super::builder::{Generator, Value};
use super::memory::{CAST_NULL, Pointer, Space};
use super::types::Type;

impl Generator {
    /// Uses a new pointer, and offers it to later statements.
    pub fn adopt(&mut self, pointer: Pointer) {
        self.access(&pointer);
        self.body.scope.pointers.push(pointer);
    }

    /// `condition ? yes : no`, as a select, as a phi, or as a part of a vector or a struct.
    fn choose(&mut self, condition: &Value, space: Space, yes: &str, no: &str) -> String {
        if self.chance(8) {
            let ty = format!("<2 x {space}>");
            let one = value!(self, "insertelement {ty} poison, {space} {no}, i32 0");
            let both = value!(self, "insertelement {ty} {one}, {space} {yes}, i32 1");
            let away = value!(self, "getelementptr i8, {ty} {both}, <2 x i32> <i32 4, i32 -7>");
            let back = value!(self, "getelementptr i8, {ty} {away}, <2 x i32> <i32 -4, i32 7>");
            let lane = value!(self, "zext i1 {} to i32", condition.name);
            return value!(self, "extractelement {ty} {back}, i32 {lane}");
        }
        if self.chance(6) {
            let ty = format!("{{ i16, [2 x {space}] }}");
            let [yes, no] = [yes, no]
                .map(|arm| value!(self, "insertvalue {ty} zeroinitializer, {space} {arm}, 1, 1"));
            let record = value!(self, "select i1 {}, {ty} {yes}, {ty} {no}", condition.name);
            return value!(self, "extractvalue {ty} {record}, 1, 1");
        }
        if self.chance(55) {
            return value!(self, "select i1 {}, {space} {yes}, {space} {no}", condition.name);
        }
        let arms = self.branch(condition, |g, arm| {
            if g.chance(30) {
                g.statements(1);
            }
            [yes, no][arm].to_owned()
        });
        self.phi(&space.to_string(), &arms)
    }

    pub fn merge_pointers(&mut self) {
        let mut merged = self.pointer();
        for _ in 0..self.pick(&[1, 1, 2, 3]) {
            let (other, condition) = (self.partner(&merged), self.condition());
            let name = self.choose(&condition, merged.space, &merged.name, &other.name);
            merged = Pointer::merged(name, &[merged, other]);
        }
        self.adopt(merged);
    }

    /// A phi with one input from each case of a switch.
    pub fn switch_pointers(&mut self) {
        let first = self.pointer();
        let mut choices = Vec::new();
        let arms = self.switch(|g, _| {
            choices.push(g.partner(&first));
            choices[choices.len() - 1].name.clone()
        });
        let name = self.phi(&first.space.to_string(), &arms);
        self.adopt(Pointer::merged(name, &choices));
    }

    /// Leaves the object and comes back, perhaps meeting another pointer while outside.
    pub fn excursion(&mut self) {
        let mut pointer = self.pointer();
        let space = pointer.space;
        let distance = match self.below(4) {
            0 => self.pick(&[-1, -4, -64, 4096, -65536, 1 << 20]).to_string(),
            1 => self.rng.i32(-300..300).to_string(),
            _ => {
                let word = self.any_word().name;
                value!(self, "srem i32 {word}, {}", self.pick(&[7, 100, 5000, 1 << 24]))
            }
        };
        let mut away = value!(self, "getelementptr i8, {pointer}, i32 {distance}");
        if self.chance(40) {
            let (other, condition) = (self.partner(&pointer), self.condition());
            let other_away = value!(self, "getelementptr i8, {other}, i32 {distance}");
            away = self.choose(&condition, space, &away, &other_away);
            pointer = Pointer::merged(String::new(), &[pointer, other]);
        }
        let back = value!(self, "sub i32 0, {distance}");
        pointer.name = value!(self, "getelementptr i8, {space} {away}, i32 {back}");
        self.adopt(pointer);
    }

    /// A pointer that may be null, undef or poison, and is used only where it is not.
    pub fn optional_pointer(&mut self) {
        let real = self.pointer();
        let space = real.space;
        let nulls: &[&str] = match space {
            Space::Private if self.dialect.can_be_emulated => &[CAST_NULL],
            Space::Private => &["null", CAST_NULL],
            Space::Lds => &[],
            _ => &["null"],
        };
        let mut present = self.condition();
        let name = if nulls.is_empty() || self.chance(30) {
            let absent = self.pick(&["poison", "undef"]);
            self.choose(&present, space, &real.name, absent)
        } else {
            let (which, either) = (self.condition(), [self.pick(nulls), self.pick(nulls)]);
            let absent = match either {
                [one, other] if one == other => one.to_owned(),
                [one, other] => self.choose(&which, space, one, other),
            };
            let name = self.choose(&present, space, &real.name, &absent);
            let mut is_real = "true".to_owned();
            for null in nulls {
                let differs = match self.rng.bool() {
                    true => value!(self, "icmp ne {space} {name}, {null}"),
                    false => value!(self, "icmp ne {space} {null}, {name}"),
                };
                self.observe_flag(&differs);
                is_real = value!(self, "and i1 {is_real}, {differs}");
            }
            if either == [CAST_NULL; 2] && self.chance(50) {
                let flat = value!(self, "addrspacecast {space} {name} to ptr");
                is_real = value!(self, "icmp ne ptr {flat}, null");
            }
            present.name = is_real;
            name
        };
        self.when(&present, |g| {
            g.adopt(Pointer { name, ..real });
            g.statements(1);
        });
    }

    /// Addresses are arbitrary: only equality, and order within one object, may be observed.
    pub fn compare_pointers(&mut self) {
        let left = self.pointer();
        let right = self.partner(&left);
        let ordered = left.sole_object().is_some() && left.sole_object() == right.sole_object();
        let predicates = ["eq", "ne", "ult", "ule", "ugt", "uge"];
        let predicate = self.pick(&predicates[..if ordered { 6 } else { 2 }]);
        let name = value!(self, "icmp {predicate} {left}, {}", right.name);
        self.observe_flag(&name);
        self.body.scope.conditions.push(Value { name, uniform: false });
    }

    pub fn subtract_pointers(&mut self) {
        let Some(object) = self.pick_recent(|scope| scope.allocas.iter().collect()) else { return };
        let mut left = self.pointer();
        if left.sole_object() != Some(object) {
            left = self.member_pointer(object);
        }
        let right =
            if self.chance(50) { self.memory.base(object) } else { self.member_pointer(object) };
        // Clang mixes the two spaces, and then keeps only the low half.
        let (flat, private) = (Space::Flat, Space::Private);
        let spaces = self.pick(&[[private, private], [flat, flat], [flat, private]]);
        let width = spaces[0].pointer_bits();
        let [left, right] = [(left, spaces[0]), (right, spaces[1])].map(|(pointer, space)| {
            let (pointer, bits) = (self.cast(&pointer, space), space.pointer_bits());
            let address = value!(self, "ptrtoint {pointer} to i{bits}");
            self.resize(&address, bits, width)
        });
        let mut difference = value!(self, "sub i{width} {left}, {right}");
        if spaces[0] == spaces[1] {
            return self.observe_bits(&difference, &Type::Int(width));
        }
        difference = self.resize(&difference, 64, 32);
        self.observe_bits(&difference, &Type::Int(32));
    }

    /// Leaves the object as a number, and comes back as a pointer.
    pub fn round_trip(&mut self) {
        let mut pointer = self.pointer();
        let (space, bits) = (pointer.space, pointer.space.pointer_bits());
        let word = self.any_word().name;
        let distance = self.resize(&word, 32, bits);
        let mut address = value!(self, "ptrtoint {pointer} to i{bits}");
        if self.chance(40) {
            let (other, condition) = (self.partner(&pointer), self.condition());
            let second = value!(self, "ptrtoint {other} to i{bits}");
            let arms = self.branch(&condition, |_, arm| [&address, &second][arm].clone());
            address = self.phi(&format!("i{bits}"), &arms);
            pointer = Pointer::merged(String::new(), &[pointer, other]);
        }
        let away = value!(self, "add i{bits} {address}, {distance}");
        let back = value!(self, "sub i{bits} {away}, {distance}");
        pointer.name = value!(self, "inttoptr i{bits} {back} to {space}");
        self.adopt(pointer);
    }

    pub fn flat_cast(&mut self) {
        let pointer = self.pointer();
        let flat = self.cast(&pointer, Space::Flat);
        let moved = self.wander(&flat);
        let result = if self.chance(30) { self.cast(&moved, pointer.space) } else { moved };
        self.adopt(result);
    }

    /// A loop that steps a pointer up or down, and ends on a count or on meeting an end pointer.
    pub fn walk(&mut self) {
        let start = self.pointer();
        let (space, stride) = (start.space, start.pointee.stride());
        let above = self.memory.room(&start).saturating_sub(start.pointee.size()) / stride;
        let below = start.room_below() / stride;
        let most = above.max(below).min(8) + 1;
        let step = if above >= below { stride as i32 } else { -(stride as i32) };
        let trips = self.trip_count(most);
        let span = value!(self, "mul i32 {}, {step}", trips.name);
        let end = value!(self, "getelementptr i8, {start}, i32 {span}");
        let mut last = None;
        self.repeat(&trips, most, &[(space.to_string(), start.name.clone())], |g, _, carried| {
            let current = start.moved(carried[0].clone(), (0..most as i32).map(|i| i * step));
            g.adopt(current.clone());
            g.statements(1);
            let next = value!(g, "getelementptr i8, {current}, i32 {step}");
            let more = g.chance(50).then(|| value!(g, "icmp ne {space} {next}, {end}"));
            last = Some(current);
            (vec![next], more)
        });
        self.body.scope.pointers.extend(last);
    }

    /// A loop that swaps two pointers each time round.
    pub fn ping_pong(&mut self) {
        let one = self.pointer();
        let pair = [self.partner(&one), one];
        let starts = pair.each_ref().map(|p| (p.space.to_string(), p.name.clone()));
        let trips = self.trip_count(4);
        self.repeat(&trips, 4, &starts, |g, _, carried| {
            g.load_from(&Pointer::merged(carried[0].clone(), &pair));
            g.adopt(Pointer::merged(carried[1].clone(), &pair));
            g.statements(1);
            (vec![carried[1].clone(), carried[0].clone()], None)
        });
    }
}
