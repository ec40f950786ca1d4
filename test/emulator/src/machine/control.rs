//! Executes what a wave does as a whole: scalar arithmetic, branches and waits.

use super::wave::{State, Wave};
use crate::FaultKind;
use crate::fault::Result;
use crate::isa::control::{Condition, Control};
use crate::isa::scalar::Scalar;
use crate::isa::syntax::{M0, Place, VCC};

impl Wave {
    pub fn scalar(&mut self, scalar: &Scalar) -> Result<()> {
        self.meter.salu();
        let [from_relative, to_relative] = scalar.is_relative;
        let mut arguments = [0; 4];
        for (argument, &source) in arguments.iter_mut().zip(&scalar.sources) {
            *argument = self.read_scalar(self.moved(source, from_relative)?)?;
        }
        let (value, flag) = (scalar.function.apply)(&arguments);
        if let Some(saved) = scalar.saved_exec {
            self.write_scalar(saved, arguments[1])?;
        }
        if scalar.function.gives_flag {
            self.scc = flag;
        }
        self.write_scalar(self.moved(scalar.destination, to_relative)?, value)
    }

    fn moved(&self, place: Place, is_relative: bool) -> Result<Place> {
        match place {
            Place::Sgpr(own) if is_relative && own.first + self.m0() >= VCC => {
                let message = format!("s{} is no SGPR", own.first + self.m0());
                Err(FaultKind::RegisterOutOfRange.because(message))
            }
            _ if is_relative => Ok(place.part(self.m0(), place.dwords())),
            _ => Ok(place),
        }
    }

    pub fn control(&mut self, control: &Control) -> Result<()> {
        match *control {
            Control::Branch(condition, distance) => {
                let is_taken = self.holds(condition)?;
                self.meter.branch(is_taken);
                if is_taken {
                    self.pc = self.pc.wrapping_add_signed(distance);
                }
            }
            Control::Jump { link, target } => {
                self.meter.branch(target.is_some());
                let next = self.pc;
                self.pc = target.map_or(Ok(next), |target| self.read_scalar(target))?;
                self.write_scalar(link, next)?;
            }
            Control::Wait(ref limits) => {
                self.meter.pass();
                for &(counter, limit) in limits {
                    self.meter.wait_until(self.waits.wait(counter, limit));
                }
            }
            Control::WaitStates(count) => self.meter.wait_states(count),
            Control::Delay(ref dependencies) => self.meter.delay(dependencies),
            Control::IndexOn(index, slots) => {
                self.meter.salu();
                let index = self.read_scalar(index)? as u32 & 0xff;
                self.sgprs[M0] = self.sgprs[M0] & !0xf0ff | slots << 12 | index;
                self.is_indexing = true;
            }
            Control::IndexOff => {
                self.meter.salu();
                self.is_indexing = false;
            }
            Control::Barrier => {
                self.meter.pass();
                self.state = State::AtBarrier;
            }
            Control::Hint => self.meter.pass(),
            Control::Trap => return Err(FaultKind::Trap.because("the wave traps")),
            Control::End => self.state = State::Ended,
        }
        Ok(())
    }

    fn holds(&self, condition: Condition) -> Result<bool> {
        Ok(match condition {
            Condition::Always => true,
            Condition::Scc(wanted) => self.scc == wanted,
            Condition::ExecIsZero(wanted) => (self.exec() == 0) == wanted,
            Condition::VccIsZero(wanted) => {
                (self.read_scalar(Place::sgprs(VCC, self.size / 32))? == 0) == wanted
            }
        })
    }
}
