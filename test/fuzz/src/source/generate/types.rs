//! C types, their layout, and the parts that an object of each has.

use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Scalar {
    pub class: Class,
    pub bytes: u32,
}

impl Scalar {
    pub const UINT: Self = Self::unsigned(4);

    pub const fn unsigned(bytes: u32) -> Self {
        Self { class: Class::Unsigned, bytes }
    }

    pub fn name(self) -> &'static str {
        let names = match self.class {
            Class::Unsigned => ["uchar", "ushort", "uint", "ulong"],
            Class::Signed => ["schar", "short", "int", "long"],
            Class::Float => ["", "_Float16", "float", "double"],
        };
        names[self.bytes.ilog2() as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Private,
    Local,
    Global,
    Constant,
    Generic,
}

/// It always leads to two `uint`s that live as long as the kernel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pointer {
    pub space: Space,
    pub is_const: bool,
}

impl Pointer {
    pub fn name(self) -> String {
        let space = match self.space {
            Space::Private => "PRIVATE ",
            Space::Local => "LOCAL ",
            Space::Global => "GLOBAL ",
            Space::Constant => "CONSTANT ",
            Space::Generic => "",
        };
        format!("{space}{}uint *", if self.is_const { "const " } else { "" })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Struct,
    Packed,
    /// Its members are dense and of one size, so a write to one defines the others.
    Union,
}

#[derive(PartialEq, Eq)]
pub struct Record {
    pub name: String,
    pub form: Form,
    pub fields: Vec<Type>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Type {
    Scalar(Scalar),
    Pointer(Pointer),
    Vector(Scalar, u32),
    Array(Rc<Type>, u32),
    Record(Rc<Record>),
}

#[derive(Clone, Copy)]
pub enum Step {
    Field(usize),
    /// An element of this many.
    Index(u32),
}

/// An object, or something in it.
#[derive(Clone)]
pub struct Part {
    pub path: Vec<Step>,
    pub ty: Type,
    /// A typed pointer to it is aligned, and keeps the rules of aliasing.
    pub is_addressable: bool,
}

impl Type {
    pub fn array(self, length: u32) -> Self {
        Self::Array(Rc::new(self), length)
    }

    pub fn declare(&self, name: &str) -> String {
        match self {
            Self::Scalar(scalar) => format!("{} {name}", scalar.name()),
            Self::Pointer(pointer) => format!("{}{name}", pointer.name()),
            Self::Vector(scalar, length) => format!("VECTOR({}, {length}) {name}", scalar.name()),
            Self::Array(element, length) => element.declare(&format!("{name}[{length}]")),
            Self::Record(record) => format!("{} {name}", record.name),
        }
    }

    /// The size of a type that has no padding and no pointer: one that may be treated as bytes.
    pub fn dense_size(&self) -> Option<u32> {
        match self {
            Self::Scalar(scalar) => Some(scalar.bytes),
            Self::Pointer(_) | Self::Vector(_, 3) => None,
            Self::Vector(scalar, length) => Some(scalar.bytes * length),
            Self::Array(element, length) => Some(element.dense_size()? * length),
            Self::Record(record) if record.form == Form::Union => record.fields[0].dense_size(),
            Self::Record(record) => {
                let size = record.fields.iter().try_fold(0u32, |offset, field| {
                    let fits =
                        record.form == Form::Packed || offset.is_multiple_of(field.alignment());
                    fits.then_some(offset + field.dense_size()?)
                })?;
                size.is_multiple_of(self.alignment()).then_some(size)
            }
        }
    }

    /// Exact for a dense type.
    fn alignment(&self) -> u32 {
        match self {
            Self::Scalar(scalar) => scalar.bytes,
            Self::Pointer(_) => 8,
            Self::Vector(scalar, length) => scalar.bytes * length.next_power_of_two(),
            Self::Array(element, _) => element.alignment(),
            Self::Record(record) if record.form == Form::Packed => 1,
            Self::Record(record) => record.fields.iter().map(Self::alignment).max().unwrap_or(1),
        }
    }

    /// How many values an initialiser lists.
    pub fn leaves(&self) -> u32 {
        match self {
            Self::Scalar(_) | Self::Pointer(_) => 1,
            Self::Vector(_, length) => *length,
            Self::Array(element, length) => element.leaves() * length,
            Self::Record(record) => record.initialised().iter().map(Self::leaves).sum(),
        }
    }

    /// The whole comes first.
    pub fn parts(&self) -> Vec<Part> {
        let whole = Part { path: Vec::new(), ty: self.clone(), is_addressable: true };
        let (mut parts, mut next) = (vec![whole], 0);
        while let Some(outer) = parts.get(next).cloned() {
            next += 1;
            let inner = |step: Step, ty: Type, keeps_address: bool| Part {
                path: [&outer.path[..], &[step]].concat(),
                ty,
                is_addressable: outer.is_addressable && keeps_address,
            };
            match &outer.ty {
                Self::Scalar(_) | Self::Pointer(_) => {}
                &Self::Vector(scalar, length) => {
                    parts.push(inner(Step::Index(length), Self::Scalar(scalar), false));
                }
                Self::Array(element, length) => {
                    parts.push(inner(Step::Index(*length), Type::clone(element), true));
                }
                Self::Record(record) => {
                    parts.extend(record.fields.iter().enumerate().map(|(index, field)| {
                        inner(Step::Field(index), field.clone(), record.form == Form::Struct)
                    }));
                }
            }
        }
        parts
    }

    pub fn holds(&self, test: impl Fn(&Type) -> bool) -> bool {
        self.parts().iter().any(|part| test(&part.ty))
    }

    pub fn is_leaf(&self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Pointer(_))
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    /// The element and length of an array of scalars.
    pub fn as_row(&self) -> Option<(Scalar, u32)> {
        match self {
            Self::Array(element, length) => match **element {
                Self::Scalar(scalar) => Some((scalar, *length)),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Record {
    /// The fields that an initialiser sets.
    pub fn initialised(&self) -> &[Type] {
        if self.form == Form::Union { &self.fields[..1] } else { &self.fields }
    }

    pub fn definition(&self) -> String {
        let keyword = match self.form {
            Form::Struct => "struct",
            Form::Packed => "struct __attribute__((packed))",
            Form::Union => "union",
        };
        let field = |(index, ty): (usize, &Type)| ty.declare(&format!("f{index}")) + "; ";
        let fields: String = self.fields.iter().enumerate().map(field).collect();
        format!("typedef {keyword} {{ {fields}}} {};", self.name)
    }
}
