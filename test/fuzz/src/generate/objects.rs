//! The life of an alloca: its declaration, its initialisation, and a last look at its contents.

use super::builder::{Generator, Index};
use super::memory::{Byte, Object, Pointer, Space};
use super::types::{Column, Type};
use super::{NOISE_LENGTH, NOISE_OBJECT, TABLE_OBJECT};

/// Longer columns are walked by a loop.
const UNROLL_LIMIT: usize = 12;
/// The most stores that fill a constant table.
const TABLE_STORE_LIMIT: usize = 80;

impl Generator {
    /// Registers an object in another address space, all of it defined.
    pub fn add_buffer(&mut self, name: &str, space: Space, dwords: u32, writable: bool) -> usize {
        let view = Type::array(dwords, Type::Int(32));
        let (bytes, columns) = (view.bytes(), view.columns());
        let name = name.to_owned();
        self.add(Object { name, space, align: 16, view, bytes, columns, writable, volatile: false })
    }

    fn add(&mut self, object: Object) -> usize {
        self.memory.objects.push(object);
        self.memory.objects.len() - 1
    }

    pub fn other_object(&mut self) -> usize {
        self.pick(&self.body.scope.others.clone())
    }

    /// Makes `count` allocas, which are live while `inside` runs.
    pub fn with_allocas(&mut self, count: u32, markers: bool, inside: impl FnOnce(&mut Self)) {
        self.scoped(|g| {
            let objects: Vec<_> = (0..count).map(|_| g.begin_alloca(markers)).collect();
            inside(g);
            for &object in objects.iter().rev() {
                if g.chance(75) {
                    g.read_back(object);
                }
                if markers {
                    emit!(g, "call void @llvm.lifetime.end({})", g.memory.base(object));
                }
            }
        });
    }

    fn begin_alloca(&mut self, markers: bool) -> usize {
        // Twins make valid copies and merges likely.
        let view = match self.body.scope.allocas.last() {
            Some(&twin) if self.rng.u32(..4) == 0 => self.memory.objects[twin].view.clone(),
            _ => self.layout(),
        };
        let align = if self.chance(75) { view.align() } else { self.pick(&[1, 2, 4, 16, 64]) };
        let (name, declared) = (self.fresh("%a"), self.declared_type(&view));
        let alloca = format!("{name} = alloca {declared}, align {align}, addrspace(5)");
        if self.body.depth > 0 && self.chance(10) {
            emit!(self, "{alloca}");
        } else {
            self.body.allocas.push(format!("  {alloca}"));
        }
        let (bytes, columns) = self.choose_defined_parts(&view);
        let (space, volatile) = (Space::Private, self.chance(self.style.volatile_percent));
        let object =
            self.add(Object { name, space, align, view, bytes, columns, writable: true, volatile });
        if markers {
            emit!(self, "call void @llvm.lifetime.start({})", self.memory.base(object));
        }
        self.scoped(|g| g.initialise(object));
        self.body.scope.allocas.push(object);
        object
    }

    /// The operands of the alloca: the layout, or something else of its size, as for a union.
    fn declared_type(&mut self, view: &Type) -> String {
        let size = view.stride();
        match (self.below(16), view) {
            (0, _) => format!("[{size} x i8]"),
            (1, _) if size > 4 && size.is_multiple_of(4) => {
                format!("{{ float, [{} x i8] }}", size - 4)
            }
            (2, _) if size.is_multiple_of(8) => format!("[{} x ptr]", size / 8),
            (3, _) if size >= 4 && size.is_power_of_two() => format!("<{} x i16>", size / 2),
            (4, Type::Array(count, element)) => format!("{element}, i32 {count}"),
            _ => view.to_string(),
        }
    }

    /// Sometimes leaves fields, or the end of an array, uninitialised.
    fn choose_defined_parts(&mut self, view: &Type) -> (Vec<Byte>, Vec<Column>) {
        let mut columns = view.columns();
        if self.chance(25) {
            if columns.len() > 1 {
                columns.swap_remove(self.rng.usize(..columns.len()));
            } else if let Some(outer) = columns[0].dimensions.first_mut() {
                outer.count = self.rng.u32(1..outer.count);
            }
        }
        let rest =
            if self.dialect.exact_passes && self.chance(60) { Byte::Junk } else { Byte::Undef };
        let mut bytes = vec![rest; view.stride() as usize];
        for column in &columns {
            let element = column.element.bytes();
            for offset in column.offsets() {
                bytes[offset as usize..][..element.len()].copy_from_slice(&element);
            }
        }
        (bytes, columns)
    }

    fn initialise(&mut self, object: usize) {
        let base = self.memory.base(object);
        let (view, size) = (&base.pointee, self.memory.room(&base));
        let columns = self.memory.objects[object].columns.clone();
        let fields: usize = columns.iter().map(|column| column.offsets().len()).sum();
        let zeros = vec![Byte::Zero; size as usize];
        let in_bulk = self.chance(if fields > 32 { 85 } else { 35 });
        if view.is_plain() && self.chance(12) {
            self.fill_with_constants(object, fields);
            // One that stays writable is a near miss for a constant table.
            self.memory.objects[object].writable = self.chance(30);
        } else if in_bulk && view.is_plain() && size <= NOISE_LENGTH / 2 && self.chance(75) {
            let noise = self.memory.base(NOISE_OBJECT);
            let index = self.index(64);
            let source = self.step(&noise, &index, 4, 0);
            self.emit_copy(&base, &source, size);
        } else if in_bulk && self.memory.accepts(&base, &zeros) {
            let byte = if view.is_plain() { self.make(&Type::Int(8)) } else { "0".into() };
            self.emit_fill(&base, &byte, size);
        } else if fields <= UNROLL_LIMIT && self.chance(20) {
            self.store_new(&base, view);
        } else {
            for column in &columns {
                self.for_each_element(object, column, &|g, at| g.store_new(at, &at.pointee));
            }
        }
    }

    fn fill_with_constants(&mut self, object: usize, fields: usize) {
        let base = self.memory.base(object);
        let size = self.memory.room(&base);
        if size <= NOISE_LENGTH && (fields > TABLE_STORE_LIMIT || self.chance(30)) {
            self.emit_copy(&base, &self.memory.base(TABLE_OBJECT), size);
        } else if self.chance(20) {
            let whole = self.constant(&base.pointee);
            self.emit_store(&base, &base.pointee, &whole);
        } else {
            for column in self.memory.objects[object].columns.clone() {
                for offset in column.offsets() {
                    let (at, entry) =
                        (self.offset(&base, offset as i32), self.constant(&column.element));
                    self.emit_store(&at, &column.element, &entry);
                }
            }
        }
    }

    /// Observes the object, so that a stray store shows.
    fn read_back(&mut self, object: usize) {
        let base = self.memory.base(object);
        let Object { bytes, columns, .. } = &self.memory.objects[object];
        let (size, columns) = (bytes.len() as u32, columns.clone());
        let solid = bytes.iter().all(|&byte| byte == Byte::Data);
        if solid && self.chance(if size > 64 { 85 } else { 30 }) {
            for start in (0..size).step_by(64) {
                let length = (size - start).min(64);
                let unit = if length.is_multiple_of(4) { 4 } else { 1 };
                let at = self.offset(&base, start as i32);
                self.load_and_observe(&at, &Type::vector(length / unit, Type::Int(8 * unit)));
            }
            return;
        }
        for column in &columns {
            // A column that is left out may be a piece that is never read.
            if columns.len() == 1 || self.chance(75) {
                self.scoped(|g| g.for_each_element(object, column, &Self::load_pointee));
            }
        }
    }

    pub fn for_each_element(
        &mut self,
        object: usize,
        column: &Column,
        visit: &dyn Fn(&mut Self, &Pointer),
    ) {
        let base = Pointer { pointee: column.element.clone(), ..self.memory.base(object) };
        let offsets = column.offsets();
        if offsets.len() == 1
            || offsets.len() <= UNROLL_LIMIT && column.element.is_plain() && self.chance(50)
        {
            for offset in offsets {
                let at = self.offset(&base, offset as i32);
                visit(self, &at);
            }
        } else {
            let first = self.offset(&base, column.offset as i32);
            self.loop_over(&first, column, 0, visit);
        }
    }

    fn loop_over(
        &mut self,
        at: &Pointer,
        column: &Column,
        depth: usize,
        visit: &dyn Fn(&mut Self, &Pointer),
    ) {
        let Some(dimension) = column.dimensions.get(depth) else { return visit(self, at) };
        self.count_to(dimension.count, |g, index: &Index| {
            let inner = g.step(at, index, dimension.stride, 0);
            g.loop_over(&inner, column, depth + 1, visit);
        });
    }
}
