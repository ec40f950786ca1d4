//! Statements with what C++ makes: a cursor in its own record, a pointer that is private only in some
//! lanes, flags, and a flat table that is a vector. Each has an object of its own.

use super::builder::{Generator, Value};
use super::stacks::PRIVATE;

impl Generator {
    fn cleared(&mut self, ty: &str, bytes: u32) -> String {
        let object = self.own_array(ty);
        emit!(self, "call void @llvm.memset({PRIVATE} {object}, i8 0, i32 {bytes}, i1 false)");
        object
    }

    fn any_index(&mut self, count: u32) -> String {
        let word = self.any_word();
        self.bounded(&word.name, count).name
    }

    /// A few trips, with an index that differs from trip to trip.
    fn trips(&mut self, count: u32, inside: impl FnOnce(&mut Self, &str, &str)) {
        let trips = Value { name: "9".into(), uniform: true };
        self.scoped(|g| {
            g.repeat(&trips, 9, &[], |g, _, _| {
                let random = value!(g, "lshr i32 {}, 7", g.body.sum);
                let index = g.bounded(&random, count).name;
                inside(g, &index, &random);
                (Vec::new(), None)
            });
        });
    }

    /// The cursor lies behind the buffer. Sometimes an indexed write replaces it.
    pub fn cursor_in_its_record(&mut self) {
        let length = self.pick(&[4, 12, 40]);
        let record = self.cleared(&format!("[{} x i32]", length + 2), 4 * length + 8);
        let cursor = self.element(&record, "i32", &length.to_string());
        emit!(self, "store {PRIVATE} {record}, {PRIVATE} {cursor}");
        self.trips(length - 1, |g, index, random| {
            let start = value!(g, "load {PRIVATE}, {PRIVATE} {cursor}");
            let slot = g.element(&start, "i32", index);
            let old = value!(g, "load i32, {PRIVATE} {slot}");
            g.mix(&old);
            emit!(g, "store i32 {random}, {PRIVATE} {slot}");
            let step = value!(g, "and i32 {random}, 1");
            let next = g.element(&record, "i32", &step);
            match g.below(4) {
                0 => {}
                1 => {
                    let beside = g.element(&cursor, "i32", &step);
                    emit!(g, "store {PRIVATE} {next}, {PRIVATE} {beside}");
                }
                _ => emit!(g, "store {PRIVATE} {next}, {PRIVATE} {cursor}"),
            }
        });
    }

    pub fn private_or_global(&mut self) {
        let array = self.cleared("[6 x i32]", 24);
        let own = value!(self, "addrspacecast {PRIVATE} {array} to ptr");
        let (at, word) = (self.any_index(6), self.any_word().name);
        let slot = self.element(&array, "i32", &at);
        emit!(self, "store i32 {word}, {PRIVATE} {slot}");
        let (condition, index) = (self.condition().name, self.any_index(6));
        let other = "addrspacecast (ptr addrspace(1) @noise to ptr)";
        let either = value!(self, "select i1 {condition}, ptr {own}, ptr {other}");
        let slot = value!(self, "getelementptr inbounds i32, ptr {either}, i32 {index}");
        let read = value!(self, "load i32, ptr {slot}");
        self.mix(&read);
        let is_first = value!(self, "icmp eq ptr {slot}, {own}");
        self.observe_flag(&is_first);
    }

    pub fn flags(&mut self) {
        let (bits, length) = (self.pick(&[8, 8, 16, 32]), self.rng.u32(70..300));
        let (ty, most) = (format!("i{bits}"), self.pick(&[1, 1, 3, 15, 31]));
        let flags = self.cleared(&format!("[{length} x {ty}]"), length * bits / 8);
        self.trips(length, |g, index, random| {
            let (slot, small) =
                (g.element(&flags, &ty, index), value!(g, "and i32 {random}, {most}"));
            let new = g.resize(&small, 32, bits);
            emit!(g, "store {ty} {new}, {PRIVATE} {slot}");
            // Near the write, so that it often meets one.
            let near = value!(g, "and i32 {index}, -2");
            let slot = g.element(&flags, &ty, &near);
            let read = value!(g, "load {ty}, {PRIVATE} {slot}");
            let word = g.resize(&read, bits, 32);
            g.mix(&word);
        });
    }

    /// As stock LLVM leaves a flat array of records. Sometimes an older version is read.
    pub fn columns_of_a_vector(&mut self) {
        let (rows, width) = (self.pick(&[4, 5, 8]), self.pick(&[2, 3, 3]));
        let ty = format!("<{} x i32>", rows * width);
        let starts = [(ty.clone(), "zeroinitializer".to_owned())];
        let trips = Value { name: "9".into(), uniform: true };
        self.scoped(|g| {
            g.repeat(&trips, 9, &starts, |g, _, carried| {
                let random = value!(g, "lshr i32 {}, 7", g.body.sum);
                let row = value!(g, "urem i32 {random}, {rows}");
                let first = value!(g, "mul nuw i32 {row}, {width}");
                let second = value!(g, "add nuw i32 {first}, 1");
                let old = value!(g, "extractelement {ty} {}, i32 {first}", carried[0]);
                let half = value!(g, "insertelement {ty} {}, i32 {old}, i32 {second}", carried[0]);
                let new = value!(g, "insertelement {ty} {half}, i32 {random}, i32 {first}");
                let version = g.pick(&[&new, &new, &new, &carried[0]]);
                let read = value!(g, "extractelement {ty} {version}, i32 {second}");
                g.mix(&read);
                (vec![new], None)
            });
        });
    }
}
