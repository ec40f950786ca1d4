//! A wave's control flow: which lanes run which block next, and its calls.

use std::cell::RefCell;

use super::{Group, Registers, Step};
use crate::memory::Private;
use crate::program::{Edge, Exit, Function, Op, Register, Slot};
use crate::value::{Column, LaneMask, Value, lanes, low_bits};
use crate::{Fault, FaultKind};

const MAX_CALL_DEPTH: usize = 256;

thread_local! {
    /// Registers of waves that have ended. Clearing new ones would cost more than most runs do.
    static SPARE_REGISTERS: RefCell<Vec<Vec<Column>>> = const { RefCell::new(Vec::new()) };
}

#[derive(PartialEq, Eq)]
pub enum Pause {
    Barrier,
    End,
}

struct Frame {
    function: usize,
    /// The frame's first register in the wave's stack.
    base: usize,
    /// Where in the wave's stack the caller wants the result.
    result: usize,
    /// How many allocas there were at the call.
    allocas: usize,
    /// The blocks at which lanes wait, the earliest last.
    waiting: Vec<(usize, LaneMask)>,
    /// The lanes that are running `block`; none between blocks.
    exec: LaneMask,
    block: usize,
    next_op: usize,
}

impl Frame {
    fn new(function: usize, base: usize, result: usize, allocas: usize, lanes: LaneMask) -> Self {
        let waiting = vec![(0, lanes)];
        Self { function, base, result, allocas, waiting, exec: 0, block: 0, next_op: 0 }
    }

    fn follow(&mut self, edge: &Edge, mask: LaneMask, registers: &mut Registers) {
        for &(target, source) in &edge.copies {
            registers.copy(target, source, mask);
        }
        match self.waiting.binary_search_by(|&(block, _)| edge.target.cmp(&block)) {
            Ok(index) => self.waiting[index].1 |= mask,
            Err(index) => self.waiting.insert(index, (edge.target, mask)),
        }
    }

    fn locate(&self, fault: Fault, function: &Function, instruction: u64) -> Fault {
        let source = function.blocks[self.block].source.unwrap_or_default();
        let (block, function) = (&function.block_names[source], &function.name);
        fault.at(format_args!("instruction {} of block {block} in @{function}", instruction + 1))
    }
}

pub struct Wave {
    first_item: usize,
    frames: Vec<Frame>,
    stack: Vec<Column>,
    private: Private,
}

impl Drop for Wave {
    fn drop(&mut self) {
        SPARE_REGISTERS.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.stack)));
    }
}

impl Wave {
    pub fn new(group: &Group, kernel: usize, index: u32, arguments: &[(Register, Value)]) -> Self {
        let first_item = index * group.wave_size;
        let width = group.wave_size.min(group.volatile.len() as u32 - first_item);
        let mut wave = Self {
            first_item: first_item as usize,
            frames: vec![Frame::new(kernel, 0, 0, 0, low_bits(width))],
            stack: SPARE_REGISTERS.with_borrow_mut(Vec::pop).unwrap_or_default(),
            private: Private::new(width as usize),
        };
        wave.make_room(group.kernel.registers as usize);
        for &(register, value) in arguments {
            wave.stack[register as usize] = Column::splat(value);
        }
        wave
    }

    fn make_room(&mut self, registers: usize) {
        if self.stack.len() < registers {
            self.stack.resize(registers, Column::splat(Value::known(0)));
        }
    }

    pub fn resume(&mut self, group: &mut Group) -> Result<Pause, Fault> {
        let program = group.program;
        'frames: while let Some(frame) = self.frames.last_mut() {
            let function = &program.functions[frame.function];
            if frame.exec == 0 {
                let Some(next) = frame.waiting.pop() else {
                    self.private.release(frame.allocas);
                    self.frames.pop();
                    continue;
                };
                (frame.block, frame.exec, frame.next_op) = (next.0, next.1, 0);
                group.count(frame.function, frame.block)?;
            }
            let block = &function.blocks[frame.block];
            let (callers, own) = self.stack.split_at_mut(frame.base);
            let mut step = Step {
                group: &mut *group,
                function,
                registers: Registers { frame: own, constants: &program.constants },
                private: &mut self.private,
                exec: frame.exec,
                first_item: self.first_item,
            };
            while let Some((op, position)) = block.ops.get(frame.next_op) {
                frame.next_op += 1;
                match op {
                    Op::Barrier => return Ok(Pause::Barrier),
                    Op::Call { result, callee, arguments } => {
                        self.call(group, *callee, arguments, *result)?;
                        continue 'frames;
                    }
                    _ => step
                        .execute(op)
                        .map_err(|fault| frame.locate(fault, function, (*position).into()))?,
                }
            }
            step.leave(&block.exit, frame, callers)
                .map_err(|fault| frame.locate(fault, function, block.instructions - 1))?;
            frame.exec = 0;
        }
        Ok(Pause::End)
    }

    fn call(
        &mut self,
        group: &Group,
        callee: usize,
        arguments: &[Slot],
        result: Register,
    ) -> Result<(), Fault> {
        if self.frames.len() == MAX_CALL_DEPTH {
            let limit = format!("calls are limited to a depth of {MAX_CALL_DEPTH}");
            return Err(FaultKind::Unsupported.because(limit));
        }
        let &Frame { function, base, exec, .. } =
            self.frames.last().expect("a frame makes the call");
        let functions = &group.program.functions;
        let offset = functions[function].registers;
        let callee_base = base + offset as usize;
        self.make_room(callee_base + functions[callee].registers as usize);
        let mut registers =
            Registers { frame: &mut self.stack[base..], constants: &group.program.constants };
        let parameters = functions[callee].parameters.iter().flat_map(|p| p.registers.clone());
        for (parameter, &argument) in parameters.zip(arguments) {
            registers.copy(offset + parameter, argument, exec);
        }
        let (result, allocas) = (base + result as usize, self.private.objects.len());
        self.frames.push(Frame::new(callee, callee_base, result, allocas, exec));
        Ok(())
    }
}

impl Step<'_, '_> {
    fn leave(
        &mut self,
        exit: &Exit,
        frame: &mut Frame,
        callers: &mut [Column],
    ) -> Result<(), Fault> {
        match exit {
            Exit::Jump(edge) => frame.follow(edge, self.exec, &mut self.registers),
            Exit::Switch { selector, cases, default } => {
                if self.registers.column(*selector).tainted & self.exec != 0 {
                    self.for_lanes(|step, lane| {
                        step.registers.defined(*selector, lane, "a branch's condition").map(drop)
                    })?;
                }
                let mut rest = self.exec;
                while let Some(first) = lanes(rest).next() {
                    let bits = &self.registers.column(*selector).bits;
                    let value = bits[first];
                    let mask = lanes(rest)
                        .fold(0, |mask, lane| mask | u64::from(bits[lane] == value) << lane);
                    let edge =
                        cases.iter().find(|case| case.0 == value).map_or(default, |case| &case.1);
                    frame.follow(edge, mask, &mut self.registers);
                    rest &= !mask;
                }
            }
            Exit::Return(slots) => {
                for (target, &slot) in callers[frame.result..].iter_mut().zip(slots) {
                    target.copy_from(self.registers.column(slot), self.exec);
                }
            }
            Exit::Fail(fault) => return Err(fault.clone()),
        }
        Ok(())
    }
}

impl Group<'_> {
    /// Accounts for one run of a block by a wave.
    fn count(&mut self, index: usize, block: usize) -> Result<(), Fault> {
        let function = &self.program.functions[index];
        let block = &function.blocks[block];
        if let Some(source) = block.source {
            self.block_runs[index].resize(function.block_names.len(), 0);
            self.block_runs[index][source] += 1;
        }
        self.steps += block.instructions;
        self.rewritten_steps += block.rewritten_instructions;
        if self.steps > self.launch.step_limit {
            let limit = self.launch.step_limit;
            return Err(FaultKind::StepLimit.because(format!("still running after {limit} steps")));
        }
        Ok(())
    }
}
