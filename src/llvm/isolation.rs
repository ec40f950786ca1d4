//! Runs work in a child process, so that a crash or a fatal error in it is only a failed result.
//!
//! LLVM's own crash recovery cannot serve: the host's handler of fatal errors would still print the
//! error and delete the compile's output, and there is no way to put that handler back once replaced.

use anyhow::{Context, Result, bail};
use llvm_sys::error_handling::{LLVMInstallFatalErrorHandler, LLVMResetFatalErrorHandler};
use std::ffi::{c_char, c_int};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

/// A child that uses no processor time at this many looks in a row is stuck on a lock. One that waits
/// for a child of its own uses a little at each look.
const IDLE_LOOKS: u32 = 4;
const LOOK_MILLISECONDS: c_int = 1000;
const ATTEMPTS: u32 = 5;

/// The child ends its answer with this. Its exit status may go to a handler of the host's.
const COMPLETE: u8 = 0;

/// Held while a pipe's writing end is open here, so that no other thread's child inherits it.
static FORKING: Mutex<()> = Mutex::new(());

/// What `work` returns in the child. Nothing else that it does reaches this process or its user.
pub fn in_child(work: impl Fn() -> Option<Vec<u8>>) -> Result<Vec<u8>> {
    // A child has only the thread that made it, so it may find a lock of another one taken for good.
    for _ in 0..ATTEMPTS {
        let (child, reader) = Child::start(&work)?;
        if let Some(mut answer) = child.listen(reader)? {
            let is_complete = answer.pop() == Some(COMPLETE);
            return is_complete.then_some(answer).context("the child process has failed");
        }
    }
    bail!("the child process does not make progress")
}

struct Child(libc::pid_t);

impl Child {
    fn start(work: &impl Fn() -> Option<Vec<u8>>) -> io::Result<(Child, PipeReader)> {
        let forking = FORKING.lock().unwrap_or_else(PoisonError::into_inner);
        let (reader, writer) = io::pipe()?;
        // SAFETY: the child works on its own copy of memory, and never returns to the host.
        match unsafe { libc::fork() } {
            -1 => Err(io::Error::last_os_error()),
            0 => {
                // The work may need children of its own.
                drop(forking);
                let _ = catch_unwind(AssertUnwindSafe(|| answer(work, writer)));
                quit()
            }
            id => Ok((Child(id), reader)),
        }
    }

    /// All that it writes. `None` if it stalls.
    fn listen(&self, mut reader: PipeReader) -> io::Result<Option<Vec<u8>>> {
        let mut pipe = libc::pollfd { fd: reader.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        let (mut used, mut idle) = (None, 0);
        loop {
            // SAFETY: there is one descriptor, and it is open.
            match unsafe { libc::poll(&mut pipe, 1, LOOK_MILLISECONDS) } {
                1 => break,
                0 if used != Some(self.processor_time()) => {
                    (used, idle) = (Some(self.processor_time()), 0);
                }
                0 if idle + 1 == IDLE_LOOKS => return Ok(None),
                0 => idle += 1,
                // A signal has cut the wait short.
                _ => {}
            }
        }
        let mut answer = Vec::new();
        reader.read_to_end(&mut answer)?;
        Ok(Some(answer))
    }

    fn processor_time(&self) -> (i64, i64) {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: both calls only write to these variables.
        unsafe {
            if libc::clock_getcpuclockid(self.0, &mut clock) == 0 {
                libc::clock_gettime(clock, &mut time);
            }
        }
        (time.tv_sec, time.tv_nsec)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // SAFETY: the first wait gives 0 only while the process is still our child.
        unsafe {
            if libc::waitpid(self.0, std::ptr::null_mut(), libc::WNOHANG) == 0 {
                libc::kill(self.0, libc::SIGKILL);
                libc::waitpid(self.0, std::ptr::null_mut(), 0);
            }
        }
    }
}

fn answer(work: &impl Fn() -> Option<Vec<u8>>, mut writer: PipeWriter) -> io::Result<()> {
    extern "C" fn on_fatal_error(_: *const c_char) {
        quit()
    }
    let silence = File::options().write(true).open("/dev/null")?;
    // SAFETY: these change only the child's descriptors and handlers.
    unsafe {
        libc::dup2(silence.as_raw_fd(), libc::STDOUT_FILENO);
        libc::dup2(silence.as_raw_fd(), libc::STDERR_FILENO);
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        libc::prctl(libc::PR_SET_DUMPABLE, 0);
        // The host's handlers would delete its output files.
        for signal in 1..=libc::SIGSYS {
            libc::signal(signal, libc::SIG_DFL);
        }
        LLVMResetFatalErrorHandler();
        LLVMInstallFatalErrorHandler(Some(on_fatal_error));
    }
    work().map_or(Ok(()), |bytes| writer.write_all(&[&bytes[..], &[COMPLETE]].concat()))
}

fn quit() -> ! {
    // SAFETY: unlike `exit`, it runs none of the host's clean-up.
    unsafe { libc::_exit(0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_may_be_longer_than_a_pipe() {
        assert_eq!(in_child(|| Some(vec![7; 1 << 20])).unwrap(), vec![7; 1 << 20]);
    }

    #[test]
    fn a_crash_is_only_an_error() {
        let error = in_child(|| std::process::abort()).unwrap_err();
        assert_eq!(error.to_string(), "the child process has failed");
    }
}
