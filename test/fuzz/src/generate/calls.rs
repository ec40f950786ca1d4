//! Functions that are not kernels: with arrays of their own, and with pointers to the caller's.

use std::mem;

use super::builder::{Body, Generator, Scope, Value};
use super::memory::Pointer;
use super::types::Type;
use super::{NOISE_OBJECT, TABLE_OBJECT};

impl Generator {
    pub fn call_with_own_arrays(&mut self) {
        self.call(&[], 1);
    }

    pub fn escape_to_call(&mut self) {
        let pointers: Vec<_> = (0..self.pick(&[1, 1, 2])).map(|_| self.pointer()).collect();
        let allocas = self.pick(&[0, 0, 1]);
        self.call(&pointers, allocas);
    }

    fn call(&mut self, pointers: &[Pointer], allocas: u32) {
        let mut scope = Scope { others: vec![NOISE_OBJECT, TABLE_OBJECT], ..Scope::default() };
        scope.words = vec![
            Value { name: "%same".into(), uniform: true },
            Value { name: "%own".into(), uniform: false },
        ];
        let passed_as = self.pick(&["", "inreg "]);
        let mut parameters = format!("i32 {passed_as}%same, i32 %own");
        for pointer in pointers {
            // The callee cannot name what a cell points to, so it could not make one.
            let pointee =
                if pointer.pointee.is_plain() { pointer.pointee.clone() } else { Type::Int(8) };
            let parameter = Pointer { name: self.fresh("%p"), pointee, ..pointer.clone() };
            parameters += &format!(", {parameter}");
            scope.pointers.push(parameter);
        }

        let inner =
            Body { depth: self.body.depth + 1, diverged: self.body.diverged, ..Body::new(scope) };
        let caller = mem::replace(&mut self.body, inner);
        let markers = self.chance(50);
        self.with_allocas(allocas, markers, |g| {
            g.body.scope.pointers.clone().iter().for_each(|pointer| g.access(pointer));
            g.store();
            g.statements(2);
        });
        emit!(self, "ret i32 {}", self.body.sum);
        let callee = mem::replace(&mut self.body, caller);

        let name = self.fresh(&format!("@{}.f", self.kernel));
        let (linkage, inlining) = (self.pick(&["internal ", ""]), self.pick(&["", "noinline "]));
        let target = self.dialect.target.attributes();
        let header = format!(
            "define {linkage}i32 {name}({parameters}) convergent nounwind {inlining}{target}"
        );
        self.definitions += &callee.text(&header);

        let pointers: String = pointers.iter().flat_map(|p| [", ".into(), p.to_string()]).collect();
        for _ in 0..self.pick(&[1, 1, 1, 2]) {
            let (same, own) = (self.word(true).name, self.word(false).name);
            let result =
                value!(self, "call i32 {name}(i32 {passed_as}{same}, i32 {own}{pointers})");
            self.observe_bits(&result, &Type::Int(32));
        }
    }
}
