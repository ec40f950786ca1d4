//! Runs work in a child process, so that a crash or a fatal error in it is only a failed result.
//! The child serves one request after another, as a fork costs more than a small compile.
//!
//! LLVM's own crash recovery cannot serve: the host's handler of fatal errors would still print the
//! error and delete the compile's output, and there is no way to put that handler back once replaced.

use anyhow::{Context, Result, bail};
use llvm_sys::error_handling::{LLVMInstallFatalErrorHandler, LLVMResetFatalErrorHandler};
use std::ffi::{c_char, c_int};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

/// A child that uses no processor time at this many looks in a row is stuck on a lock.
const IDLE_LOOKS: u32 = 4;
const LOOK_MILLISECONDS: c_int = 1000;
const ATTEMPTS: u32 = 5;

/// Held while a child's end of its socket is open here, so that no other thread's child inherits it.
static FORKING: Mutex<()> = Mutex::new(());

/// Gives the answer to a request, or `None` to end the child.
pub type Service<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Vec<u8>>;

#[derive(Default)]
pub struct Worker(Option<Child>);

impl Worker {
    /// The child's answer. Nothing else that it does reaches this process or its user. A child keeps
    /// the service with which it was started, until it fails.
    pub fn ask(&mut self, request: &[u8], service: Service) -> Result<Vec<u8>> {
        // A child has only the thread that made it, so it may find a lock of another one taken for good.
        for _ in 0..ATTEMPTS {
            let child = self.0.take().map_or_else(|| Child::start(service), Ok)?;
            send(&child.socket, request)?;
            if child.responds() {
                let answer = receive(&child.socket).context("the child process has failed")?;
                self.0 = Some(child);
                return Ok(answer);
            }
        }
        bail!("the child process does not make progress")
    }
}

struct Child {
    id: libc::pid_t,
    socket: UnixStream,
}

impl Child {
    fn start(service: Service) -> io::Result<Child> {
        let _forking = FORKING.lock().unwrap_or_else(PoisonError::into_inner);
        let (socket, other_end) = UnixStream::pair()?;
        // SAFETY: the child works on its own copy of memory, and never returns to the host.
        match unsafe { libc::fork() } {
            -1 => Err(io::Error::last_os_error()),
            0 => {
                drop(socket);
                let _ = catch_unwind(AssertUnwindSafe(|| serve(service, &other_end)));
                quit()
            }
            id => Ok(Child { id, socket }),
        }
    }

    /// Waits until it answers or ends. False if it stalls.
    fn responds(&self) -> bool {
        let fd = self.socket.as_raw_fd();
        let mut socket = libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
        let (mut used, mut idle) = (None, 0);
        loop {
            // SAFETY: there is one descriptor, and it is open.
            match unsafe { libc::poll(&mut socket, 1, LOOK_MILLISECONDS) } {
                1 => return true,
                0 if used != Some(self.processor_time()) => {
                    (used, idle) = (Some(self.processor_time()), 0);
                }
                0 if idle + 1 == IDLE_LOOKS => return false,
                0 => idle += 1,
                // A signal has cut the wait short.
                _ => {}
            }
        }
    }

    fn processor_time(&self) -> (i64, i64) {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: both calls only write to these variables.
        unsafe {
            if libc::clock_getcpuclockid(self.id, &mut clock) == 0 {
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
            if libc::waitpid(self.id, std::ptr::null_mut(), libc::WNOHANG) == 0 {
                libc::kill(self.id, libc::SIGKILL);
                libc::waitpid(self.id, std::ptr::null_mut(), 0);
            }
        }
    }
}

/// A plain write to a child that has ended would raise SIGPIPE in the host.
fn send(socket: &UnixStream, message: &[u8]) -> io::Result<()> {
    let framed = [&message.len().to_ne_bytes(), message].concat();
    let mut rest = &framed[..];
    while !rest.is_empty() {
        // SAFETY: the descriptor is open, and the bytes outlive the call.
        let sent = unsafe {
            libc::send(socket.as_raw_fd(), rest.as_ptr().cast(), rest.len(), libc::MSG_NOSIGNAL)
        };
        match usize::try_from(sent).map_err(|_| io::Error::last_os_error()) {
            Ok(sent) => rest = &rest[sent..],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn receive(mut socket: &UnixStream) -> io::Result<Vec<u8>> {
    let mut length = 0usize.to_ne_bytes();
    socket.read_exact(&mut length)?;
    let mut message = vec![0; usize::from_ne_bytes(length)];
    socket.read_exact(&mut message).map(|()| message)
}

fn serve(service: Service, socket: &UnixStream) -> io::Result<()> {
    extern "C" fn on_fatal_error(_: *const c_char) {
        quit()
    }
    // Before any lock is taken, or a stuck child would block the parent in its write.
    let mut request = receive(socket)?;
    let silence = File::options().write(true).open("/dev/null")?;
    // SAFETY: these change only the child's descriptors, heap and handlers.
    unsafe {
        libc::dup2(silence.as_raw_fd(), libc::STDOUT_FILENO);
        libc::dup2(silence.as_raw_fd(), libc::STDERR_FILENO);
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        libc::prctl(libc::PR_SET_DUMPABLE, 0);
        // Or each compile would fault in again the memory that the last one freed.
        libc::mallopt(libc::M_TRIM_THRESHOLD, c_int::MAX);
        // The host's handlers would delete its output files.
        for signal in 1..=libc::SIGSYS {
            libc::signal(signal, libc::SIG_DFL);
        }
        LLVMResetFatalErrorHandler();
        LLVMInstallFatalErrorHandler(Some(on_fatal_error));
    }
    while let Some(answer) = service(&request) {
        send(socket, &answer)?;
        request = receive(socket)?;
    }
    Ok(())
}

fn quit() -> ! {
    // SAFETY: unlike `exit`, it runs none of the host's clean-up.
    unsafe { libc::_exit(0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_child_serves_until_it_crashes() {
        let (mut worker, mut served) = (Worker::default(), 0);
        let mut service = |request: &[u8]| {
            served += 1;
            if request.is_empty() {
                std::process::abort()
            } else {
                Some(vec![served; request.len()])
            }
        };
        assert_eq!(worker.ask(&[0; 1 << 20], &mut service).unwrap(), [1; 1 << 20]);
        assert_eq!(worker.ask(&[0], &mut service).unwrap(), [2]);
        let error = worker.ask(&[], &mut service).unwrap_err();
        assert_eq!(error.to_string(), "the child process has failed");
        assert_eq!(worker.ask(&[0], &mut service).unwrap(), [1]);
    }
}
