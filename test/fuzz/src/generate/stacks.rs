//! Statements with an array of their own, whose every access is in bounds by construction.

use super::builder::{Generator, Value};

pub const PRIVATE: &str = "ptr addrspace(5)";

impl Generator {
    pub fn own_array(&mut self, ty: &str) -> String {
        let name = self.fresh("%a");
        self.body.allocas.push(format!("  {name} = alloca {ty}, align 8, addrspace(5)"));
        name
    }

    pub fn element(&mut self, array: &str, ty: &str, index: &str) -> String {
        value!(self, "getelementptr inbounds {ty}, {PRIVATE} {array}, i32 {index}")
    }

    /// Each trip writes above the top, moves the top up, down or not at all, and reads it.
    pub fn deep_stack(&mut self) {
        let (bits, most) = (self.pick(&[8, 16, 32, 32, 32, 64]), self.pick(&[12, 40, 90]));
        let (ty, spare) = (format!("i{bits}"), self.pick(&[40, 200, 900]));
        let stack = self.own_array(&format!("[{} x {ty}]", most + spare));
        let markers = self.chance(50);
        if markers {
            emit!(self, "call void @llvm.lifetime.start({PRIVATE} {stack})");
        }
        emit!(self, "store {ty} 7, {PRIVATE} {stack}");
        let starts = [("i32".into(), "0".into()), ("i32".into(), self.word(false).name)];
        let trips = Value { name: most.to_string(), uniform: true };
        self.scoped(|g| {
            g.repeat(&trips, most, &starts, |g, _, carried| {
                let (top, scaled) = (&carried[0], value!(g, "mul i32 {}, 1664525", carried[1]));
                let random = value!(g, "add i32 {scaled}, 1013904223");
                let (above, below) =
                    (value!(g, "add i32 {top}, 1"), value!(g, "add i32 {top}, -1"));
                let (pushed, slot) = (g.resize(&random, 32, bits), g.element(&stack, &ty, &above));
                emit!(g, "store {ty} {pushed}, {PRIVATE} {slot}");
                let is_empty = value!(g, "icmp eq i32 {top}, 0");
                let lower = value!(g, "select i1 {is_empty}, i32 0, i32 {below}");
                let pushes = value!(g, "icmp ugt i32 {random}, {}", g.pick(&[1 << 28, 1 << 30]));
                let top = value!(g, "select i1 {pushes}, i32 {above}, i32 {lower}");
                let slot = g.element(&stack, &ty, &top);
                let popped = value!(g, "load {ty}, {PRIVATE} {slot}");
                let word = g.resize(&popped, bits, 32);
                g.mix(&word);
                (vec![top, random], None)
            });
        });
        if markers {
            emit!(self, "call void @llvm.lifetime.end({PRIVATE} {stack})");
        }
    }

    /// A write and a read through a choice between the first and the last field of a record.
    pub fn choice_of_fields(&mut self) {
        let (count, last) = (self.pick(&[2, 3, 5]), self.pick(&[2, 30, 150]));
        let record = format!("[{} x i32]", last + 1);
        let records = self.own_array(&format!("[{count} x {record}]"));
        for number in 0..count {
            let start = self.element(&records, &record, &number.to_string());
            for field in [0, last] {
                let (word, slot) =
                    (self.any_word(), self.element(&start, "i32", &field.to_string()));
                emit!(self, "store i32 {}, {PRIVATE} {slot}", word.name);
            }
        }
        for writes in [true, false] {
            let (word, condition) = (self.any_word(), self.condition().name);
            let index = self.bounded(&word.name, count);
            let start = self.element(&records, &record, &index.name);
            let slot = if self.chance(50) {
                let field = value!(self, "select i1 {condition}, i32 0, i32 {last}");
                self.element(&start, "i32", &field)
            } else {
                let end = self.element(&start, "i32", &last.to_string());
                value!(self, "select i1 {condition}, {PRIVATE} {start}, {PRIVATE} {end}")
            };
            if writes {
                emit!(self, "store i32 {}, {PRIVATE} {slot}", self.body.sum);
            } else {
                let read = value!(self, "load i32, {PRIVATE} {slot}");
                self.mix(&read);
            }
        }
    }
}
