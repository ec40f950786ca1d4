//! Chooses the types of private objects, declares and initialises them, and finds places in them.

use std::rc::Rc;

use super::Generator;
use super::types::{Class, Form, Part, Record, Scalar, Step, Type};

/// The most values that an initialiser lists.
const LONGEST_LIST: u32 = 40;
/// What may be copied from `in`, starting at a work-item's own row.
pub const READABLE_BYTES: u32 = 1024;

#[derive(Clone)]
pub struct Object {
    pub name: String,
    pub ty: Type,
    /// It may hold any bits, so its floats, which may be NaNs, are only moved. Other floats are
    /// small whole numbers, on which arithmetic is exact.
    pub is_raw: bool,
}

/// An lvalue.
pub struct Place {
    pub text: String,
    pub ty: Type,
    pub is_raw: bool,
}

impl Generator<'_> {
    pub(super) fn scalar_type(&mut self) -> Scalar {
        let class = self.weighted(&[(5, Class::Unsigned), (3, Class::Signed), (2, Class::Float)]);
        let bytes = self.weighted(&[(2, 1), (2, 2), (6, 4), (2, 8)]);
        Scalar { class, bytes: if class == Class::Float && bytes == 1 { 4 } else { bytes } }
    }

    fn length(&mut self) -> u32 {
        if self.favours_indexed_registers {
            return self.rng.u32(7..=26);
        }
        let lengths =
            self.weighted(&[(25, 2..=2), (35, 3..=6), (30, 7..=12), (9, 13..=24), (1, 25..=80)]);
        self.rng.u32(lengths)
    }

    fn object_type(&mut self) -> Type {
        match self.rng.u32(..100) {
            0..45 => Type::Scalar(self.scalar_type()).array(self.length()),
            45..55 => Type::Pointer(self.pointer_type()).array(self.rng.u32(2..=4)),
            55..73 => self.member_type(1).array(self.rng.u32(2..=4)),
            73..90 => self.structure(1),
            _ => self.union(1),
        }
    }

    /// `nesting` is how many more records may lie inside one another.
    fn member_type(&mut self, nesting: u32) -> Type {
        match self.rng.u32(..if nesting == 0 { 70 } else { 100 }) {
            0..28 => Type::Scalar(self.scalar_type()),
            28..52 => Type::Scalar(self.scalar_type()).array(self.rng.u32(2..=5)),
            52..64 => Type::Vector(self.scalar_type(), self.pick(&[2, 2, 3, 4, 4, 8])),
            64..70 => Type::Pointer(self.pointer_type()),
            70..90 => self.structure(nesting - 1),
            _ => self.union(nesting - 1),
        }
    }

    fn structure(&mut self, nesting: u32) -> Type {
        let mut fields: Vec<_> = (0..self.rng.u32(2..=3)).map(|_| self.member_type(0)).collect();
        if nesting > 0 {
            // Something to index, or the object would not outlive LLVM's first passes.
            let inner = match self.chance(75) {
                true => Type::Scalar(self.scalar_type()).array(self.length()),
                false => self.member_type(nesting),
            };
            let index = self.rng.usize(..fields.len());
            fields[index] = inner;
        }
        let form = if self.chance(35) { Form::Packed } else { Form::Struct };
        self.record(form, fields)
    }

    fn union(&mut self, nesting: u32) -> Type {
        let (first, size) = loop {
            let ty = self.member_type(nesting);
            if let Some(size @ 2..) = ty.dense_size() {
                break (ty, size);
            }
        };
        let element = loop {
            let scalar = self.scalar_type();
            if size.is_multiple_of(scalar.bytes) && scalar.bytes < size {
                break scalar;
            }
        };
        let mut fields = vec![first, Type::Scalar(element).array(size / element.bytes)];
        self.rng.shuffle(&mut fields);
        self.record(Form::Union, fields)
    }

    fn record(&mut self, form: Form, fields: Vec<Type>) -> Type {
        let record = Record { name: self.item_name("type"), form, fields };
        self.items.push(record.definition());
        Type::Record(Rc::new(record))
    }

    pub(super) fn declare_object(&mut self) {
        let name = self.local_name("a");
        // Two objects of one type can be copied, and can share a pointer.
        let object = if !self.objects.is_empty() && self.chance(40) {
            let twin = self.rng.usize(..self.objects.len());
            Object { name, ..self.objects[twin].clone() }
        } else {
            let ty = self.object_type();
            let is_float = |ty: &Type| matches!(ty, Type::Scalar(s) if s.class == Class::Float);
            let is_union = |ty: &Type| matches!(ty, Type::Record(r) if r.form == Form::Union);
            let is_raw = !ty.holds(is_float) || ty.holds(is_union) || self.chance(40);
            Object { name, ty, is_raw }
        };
        self.initialise(&object);
        self.objects.push(object);
    }

    fn initialise(&mut self, Object { name, ty, is_raw }: &Object) {
        let mut declaration = ty.declare(name);
        if self.chance(8) {
            let home = self.pick(&["lds", "lds", "registers"]);
            declaration =
                format!("__attribute__((annotate(\"wavelift-home={home}\"))) {declaration}");
        } else if self.chance(5) {
            declaration += " __attribute__((aligned(128)))";
        }
        let (is_short, has_pointers) = (ty.leaves() <= LONGEST_LIST, ty.holds(Type::is_pointer));
        let is_bytes = *is_raw && ty.dense_size().is_some_and(|size| size <= READABLE_BYTES);
        let source = match self.rng.u32(..100) {
            0..45 if is_short => {
                let is_constant = ty.leaves() > 6 || self.chance(75);
                let list = self.list(ty, is_constant);
                return self.line(format!("{declaration} = {list};"));
            }
            45..55 if !has_pointers => return self.line(format!("{declaration} = {{0}};")),
            55..62 if is_short && !has_pointers => {
                let (table, list) = (self.item_name("table"), self.list(ty, true));
                self.items.push(format!("TABLE {} = {list};", ty.declare(&table)));
                Some(format!("&{table}"))
            }
            62..80 if is_bytes => Some("in + x * 16".to_owned()),
            _ => None,
        };
        self.line(declaration + ";");
        match source {
            Some(source) => {
                self.line(format!("__builtin_memcpy(&{name}, {source}, sizeof {name});"))
            }
            None => self.assign_all(name, ty, "", &[]),
        }
    }

    fn list(&mut self, ty: &Type, is_constant: bool) -> String {
        let members = match ty {
            &Type::Scalar(scalar) if is_constant || self.chance(40) => return self.literal(scalar),
            &Type::Scalar(scalar) => {
                let value = self.operand();
                return self.converted(scalar, &value);
            }
            &Type::Pointer(pointer) => return self.address(pointer, is_constant),
            &Type::Vector(scalar, length) => vec![Type::Scalar(scalar); length as usize],
            Type::Array(element, length) => vec![Type::clone(element); *length as usize],
            Type::Record(record) => record.initialised().to_vec(),
        };
        let values: Vec<_> = members.iter().map(|member| self.list(member, is_constant)).collect();
        format!("{{{}}}", values.join(", "))
    }

    /// Sets each leaf in loops of its own; `loops` holds the heads of those around `place`.
    fn assign_all(&mut self, place: &str, ty: &Type, loops: &str, counters: &[&str]) {
        let (element, length) = match ty {
            Type::Record(record) => {
                for (index, field) in record.initialised().iter().enumerate() {
                    self.assign_all(&format!("{place}.f{index}"), field, loops, counters);
                }
                return;
            }
            Type::Array(element, length) => (element, length),
            &Type::Vector(..) => {
                let (list, vector) = (self.list(ty, false), ty.declare("v"));
                return self.line(format!("{loops}{{ {vector} = {list}; {place} = v; }}"));
            }
            &Type::Pointer(pointer) => {
                let address = self.address(pointer, false);
                return self.line(format!("{loops}{place} = {address};"));
            }
            &Type::Scalar(scalar) => {
                let step = if counters.is_empty() { "1".to_owned() } else { counters.join(" + ") };
                let value = match self.rng.u32(..10) {
                    0..3 => self.rng.u32(1..10).to_string(),
                    3 => format!("in[{step}]"),
                    4..7 => format!("in[x * 16 + {step}]"),
                    _ => format!("(s + {step})"),
                };
                let value = self.converted(scalar, &value);
                return self.line(format!("{loops}{place} = {value};"));
            }
        };
        let j = self.local_name("j");
        let loops = format!("{loops}for (int {j} = 0; {j} < {length}; {j}++) ");
        self.assign_all(&format!("{place}[{j}]"), element, &loops, &[counters, &[&j]].concat());
    }

    /// Some part of some object that passes `test`, with indices of any kind.
    pub(super) fn place(&mut self, test: impl Fn(&Object, &Part) -> bool) -> Option<Place> {
        let mut choices = Vec::new();
        for object in &self.objects {
            let parts = object.ty.parts().into_iter().filter(|part| test(object, part));
            choices.extend(parts.map(|part| {
                let is_indexed = part.path.iter().any(|step| matches!(step, Step::Index(_)));
                (if is_indexed { 3 } else { 1 }, (object.clone(), part))
            }));
        }
        let (object, part) = (!choices.is_empty()).then(|| self.weighted(&choices))?;
        let mut text = object.name;
        for step in part.path {
            text += &match step {
                Step::Field(index) => format!(".f{index}"),
                Step::Index(length) => format!("[{}]", self.index(length)),
            };
        }
        Some(Place { text, ty: part.ty, is_raw: object.is_raw })
    }

    /// Makes the result depend on each object from the `first` on, and ends their scope.
    pub(super) fn observe_objects(&mut self, first: usize) {
        while self.objects.len() > first {
            let name = self.objects[self.objects.len() - 1].name.clone();
            let row = match self.chance(12) {
                true => {
                    self.place(|object, part| object.name == name && part.ty.as_row().is_some())
                }
                false => None,
            };
            match row {
                Some(row) => self.sum_row(&row),
                None => {
                    let leaf = self.place(|object, part| object.name == name && part.ty.is_leaf());
                    self.consume(&leaf.expect("every type has a leaf"));
                }
            }
            self.objects.pop();
        }
    }

    fn sum_row(&mut self, row: &Place) {
        let (scalar, length) = row.ty.as_row().expect("the place is a row");
        let text = format!("{}[j]", row.text);
        let element = self.number(&Place { text, ty: Type::Scalar(scalar), is_raw: row.is_raw });
        self.line(format!("for (int j = 0; j < {length}; j++) s = s * 31 + (uint){element};"));
    }
}
