//! IR types, their AMDGPU layout, and what each of their bytes holds.

use std::fmt;
use std::rc::Rc;

use super::memory::{Byte, Space};

#[derive(Clone)]
pub enum Type {
    /// A whole number of bytes, except as the element of a vector.
    Int(u32),
    Float(&'static str, u32),
    Cell(Rc<Cell>),
    Vector(u32, Box<Type>),
    Array(u32, Box<Type>),
    Struct {
        fields: Vec<Type>,
        packed: bool,
    },
}

/// A scalar that means something only as a whole, and only as the type that wrote it.
pub struct Cell {
    pub id: u16,
    pub content: Content,
}

pub enum Content {
    /// An integer that does not fill its last byte.
    Odd { bits: u32 },
    /// An integer below `bound`, which can index an array with no mask.
    Link { bits: u32, bound: u32 },
    /// A pointer to an element of one of these columns, or else `null` if that is given.
    Pointer { space: Space, columns: Vec<(usize, Column)>, null: Option<&'static str> },
}

/// Every copy of one scalar or vector field in an object.
#[derive(Clone)]
pub struct Column {
    pub offset: u32,
    /// The arrays around the field, outermost first.
    pub dimensions: Vec<Dimension>,
    pub element: Type,
}

#[derive(Clone, Copy)]
pub struct Dimension {
    pub count: u32,
    pub stride: u32,
}

/// One scalar or vector in an aggregate value.
pub struct Leaf {
    pub offset: u32,
    /// The indices for `extractvalue`, each after a comma; empty if there is no aggregate.
    pub path: String,
    pub ty: Type,
}

impl Column {
    pub fn offsets(&self) -> Vec<u32> {
        self.dimensions.iter().fold(vec![self.offset], |starts, &Dimension { count, stride }| {
            starts.iter().flat_map(|start| (0..count).map(move |i| start + i * stride)).collect()
        })
    }
}

impl Type {
    pub fn array(count: u32, element: Self) -> Self {
        Self::Array(count, Box::new(element))
    }

    pub fn vector(count: u32, element: Self) -> Self {
        Self::Vector(count, Box::new(element))
    }

    pub fn bits(&self) -> u32 {
        match self {
            Self::Int(bits) | Self::Float(_, bits) => *bits,
            Self::Cell(cell) => match cell.content {
                Content::Odd { bits } | Content::Link { bits, .. } => bits,
                Content::Pointer { space, .. } => space.pointer_bits(),
            },
            Self::Vector(count, element) => count * element.bits(),
            Self::Array(count, element) => 8 * count * element.stride(),
            Self::Struct { fields, .. } => {
                let last = fields.iter().zip(self.field_offsets()).next_back();
                let end = last.map_or(0, |(field, offset)| offset + field.stride());
                8 * end.next_multiple_of(self.align())
            }
        }
    }

    /// The bytes that a store writes.
    pub fn size(&self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The distance between neighbours in an array.
    pub fn stride(&self) -> u32 {
        self.size().next_multiple_of(self.align())
    }

    pub fn align(&self) -> u32 {
        match self {
            Self::Vector(..) => self.size().next_power_of_two(),
            Self::Array(_, element) => element.align(),
            Self::Struct { packed: true, .. } => 1,
            Self::Struct { fields, .. } => fields.iter().map(Self::align).max().unwrap_or(1),
            _ => self.size().next_power_of_two().min(8),
        }
    }

    pub fn field_offsets(&self) -> Vec<u32> {
        let Self::Struct { fields, packed } = self else { return Vec::new() };
        let mut end: u32 = 0;
        let place = |field: &Self| {
            let offset = if *packed { end } else { end.next_multiple_of(field.align()) };
            end = offset + field.stride();
            offset
        };
        fields.iter().map(place).collect()
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Struct { .. })
    }

    /// Whether any bit pattern is a value of this type.
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Int(_) | Self::Float(..) => true,
            Self::Cell(_) => false,
            Self::Vector(_, element) | Self::Array(_, element) => element.is_plain(),
            Self::Struct { fields, .. } => fields.iter().all(Self::is_plain),
        }
    }

    /// The direct members of an aggregate, with their offsets.
    pub fn members(&self) -> Vec<(u32, &Self)> {
        match self {
            Self::Array(count, element) => {
                let stride = element.stride();
                (0..*count).map(|i| (i * stride, &**element)).collect()
            }
            Self::Struct { fields, .. } => self.field_offsets().into_iter().zip(fields).collect(),
            _ => Vec::new(),
        }
    }

    pub fn leaves(&self) -> Vec<Leaf> {
        if !self.is_aggregate() {
            return vec![Leaf { offset: 0, path: String::new(), ty: self.clone() }];
        }
        let mut leaves = Vec::new();
        for (i, (start, member)) in self.members().into_iter().enumerate() {
            leaves.extend(member.leaves().into_iter().map(|leaf| Leaf {
                offset: start + leaf.offset,
                path: format!(", {i}{}", leaf.path),
                ty: leaf.ty,
            }));
        }
        leaves
    }

    pub fn columns(&self) -> Vec<Column> {
        match self {
            Self::Array(count, element) => {
                let outer = Dimension { count: *count, stride: element.stride() };
                let mut columns = element.columns();
                columns.iter_mut().for_each(|column| column.dimensions.insert(0, outer));
                columns
            }
            Self::Struct { .. } => {
                let shifted = |(start, field): (u32, &Self)| {
                    let shift = move |c: Column| Column { offset: start + c.offset, ..c };
                    field.columns().into_iter().map(shift)
                };
                self.members().into_iter().flat_map(shifted).collect()
            }
            _ => vec![Column { offset: 0, dimensions: Vec::new(), element: self.clone() }],
        }
    }

    /// What a store of a fully defined value writes.
    pub fn bytes(&self) -> Vec<Byte> {
        match self {
            Self::Cell(cell) => {
                let zero_is_valid = match cell.content {
                    Content::Odd { .. } => false,
                    Content::Link { .. } => true,
                    Content::Pointer { null, .. } => null == Some("null"),
                };
                let part = |at| Byte::Cell { id: cell.id, at, zero_is_valid };
                (0..self.size() as u8).map(part).collect()
            }
            Self::Vector(count, element) if !element.is_plain() => {
                element.bytes().repeat(*count as usize)
            }
            Self::Array(..) | Self::Struct { .. } => {
                let mut bytes = Vec::new();
                for (offset, member) in self.members() {
                    bytes.resize(offset as usize, Byte::Undef);
                    bytes.extend(member.bytes());
                }
                bytes.resize(self.size() as usize, Byte::Undef);
                bytes
            }
            _ => vec![Byte::Data; self.size() as usize],
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(name, _) => f.write_str(name),
            Self::Cell(cell) => match cell.content {
                Content::Pointer { space, .. } => write!(f, "{space}"),
                _ => write!(f, "i{}", self.bits()),
            },
            Self::Vector(count, element) => write!(f, "<{count} x {element}>"),
            Self::Array(count, element) => write!(f, "[{count} x {element}]"),
            Self::Struct { fields, packed } => {
                let fields = fields.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
                if *packed { write!(f, "<{{ {fields} }}>") } else { write!(f, "{{ {fields} }}") }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_is_undef() {
        let fields = vec![Type::Int(8), Type::Int(24), Type::vector(3, Type::Int(16))];
        let ty = Type::Struct { fields, packed: false };
        let picture: String =
            ty.bytes().iter().map(|&byte| if byte == Byte::Data { 'd' } else { '.' }).collect();
        assert_eq!(picture, "d...ddd.dddddd..");
    }

    #[test]
    fn a_column_visits_every_copy_of_its_field() {
        let fields = vec![Type::Int(32), Type::array(2, Type::Int(16))];
        let ty = Type::array(2, Type::Struct { fields, packed: false });
        assert_eq!(ty.columns()[1].offsets(), [4, 6, 12, 14]);
    }
}
