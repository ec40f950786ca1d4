//! Holds back a fatal signal until the compilers have stopped and the temporary files are gone.
//! The command then dies of that signal, so that a shell sees why.

use std::collections::BTreeMap;
use std::sync::mpsc::Sender;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

struct State {
    /// The deferrals that are alive.
    deferring: usize,
    is_listening: bool,
    signal: Option<i32>,
    /// By the ID of the process that each would stop.
    listeners: BTreeMap<u32, Sender<()>>,
}

static STATE: Mutex<State> = Mutex::new(State {
    deferring: 0,
    is_listening: false,
    signal: None,
    listeners: BTreeMap::new(),
});

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Signals wait until the last of these is dropped.
pub struct Deferral(());

impl Deferral {
    pub fn start() -> Result<Self> {
        let mut state = state();
        if !state.is_listening {
            let ignored = ignored_signals().unwrap_or(0);
            let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter();
            let mut signals = Signals::new(fatal.filter(|signal| ignored >> (signal - 1) & 1 == 0))
                .context("cannot handle signals")?;
            thread::spawn(move || signals.forever().for_each(receive));
        }
        (state.deferring, state.is_listening) = (state.deferring + 1, true);
        Ok(Self(()))
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        let mut state = state();
        state.deferring -= 1;
        if let Some(signal) = state.signal.filter(|_| state.deferring == 0) {
            die(signal);
        }
    }
}

/// The mask of signals that the caller switched off, as `nohup` does.
fn ignored_signals() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

fn receive(signal: i32) {
    let mut state = state();
    if state.deferring == 0 {
        die(signal);
    }
    state.signal.get_or_insert(signal);
    for listener in std::mem::take(&mut state.listeners).values() {
        let _ = listener.send(());
    }
}

fn die(signal: i32) -> ! {
    let _ = emulate_default_handler(signal);
    std::process::exit(128 + signal)
}

/// Fails once a signal has come.
pub fn check() -> Result<()> {
    ensure!(state().signal.is_none(), "interrupted");
    Ok(())
}

/// Sends to `listener` when a signal comes, or now if one has.
pub fn listen(process: u32, listener: Sender<()>) {
    let mut state = state();
    if state.signal.is_some() {
        let _ = listener.send(());
    }
    state.listeners.insert(process, listener);
}

pub fn forget(process: u32) {
    state().listeners.remove(&process);
}
