//! Who is told of a preparation, just before it is made.

use crate::llvm::{PassContext, Value};
use crate::promote::estimate::Estimate;
use wavelift_plan::Plan;

pub trait Listener {
    fn inlined(&self, _context: &PassContext, _call: Value, _alloca: Value) {}
    fn hoisted(&self, _context: &PassContext, _alloca: Value, _bytes: u32) {}
    fn passed_by_value(&self, _context: &PassContext, _call: Value, _alloca: Value) {}
    fn shared(&self, _context: &PassContext, _call: Value, _alloca: Value) {}
    fn followed(&self, _context: &PassContext, _alloca: Value, _offset: i64) {}
    fn guarded(&self, _context: &PassContext, _alloca: Value) {}
    fn split(&self, _context: &PassContext, _alloca: Value) {}
    fn read_in_place(&self, _context: &PassContext, _alloca: Value) {}
    fn packed(&self, _context: &PassContext, _alloca: Value, _bits: u32) {}
    fn promoted(&self, _context: &PassContext, _estimate: &Estimate, _plan: &Plan) {}
}

/// For a dry run.
pub struct Nobody;

impl Listener for Nobody {}
