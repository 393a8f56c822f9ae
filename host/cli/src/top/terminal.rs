//! Takes the terminal over, and gives it back however the program ends.

use std::io::{self, Stdout};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Context, Result, bail};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use signal_hook::consts::TERM_SIGNALS;

use super::sampler::Sampler;
use super::screen;
use super::view::View;
use crate::interrupt;

/// How long a signal or a new period can go unnoticed.
const TICK: Duration = Duration::from_millis(25);

static TAKEN: AtomicBool = AtomicBool::new(false);

/// The terminal's own `drop` panics if the terminal has hung up.
struct Screen(ManuallyDrop<Terminal<CrosstermBackend<Stdout>>>);

impl Screen {
    fn take() -> io::Result<Self> {
        let screen = Self(ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?));
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, terminal::Clear(terminal::ClearType::All))?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

fn give_back() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // These fail only if the terminal is gone.
        let _ = terminal::disable_raw_mode();
        let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
    }
}

pub fn show(sampler: Sampler, view: View) -> Result<()> {
    let signal = Arc::new(AtomicUsize::new(0));
    for number in interrupt::hang_up().chain(TERM_SIGNALS.iter().copied()) {
        signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
    }
    let screen = Screen::take().context("cannot use this terminal, so use --json")?;
    let outcome = interact(screen, &sampler, view, &signal);
    drop(sampler);
    match signal.load(Ordering::SeqCst) {
        0 => outcome,
        // Dying of the signal tells the parent what happened.
        number => Ok(signal_hook::low_level::emulate_default_handler(number as i32)?),
    }
}

fn interact(
    mut screen: Screen,
    sampler: &Sampler,
    mut view: View,
    signal: &AtomicUsize,
) -> Result<()> {
    let events = read_events();
    let mut changed = true;
    while !view.quit && signal.load(Ordering::SeqCst) == 0 {
        if changed && TAKEN.load(Ordering::SeqCst) {
            screen.0.draw(|frame| screen::draw(frame, &view)).context("cannot draw")?;
        }
        changed = match events.recv_timeout(TICK) {
            Ok(Event::Key(key)) => {
                view.press(key);
                sampler.set_period(view.milliseconds);
                true
            }
            Ok(_) => true,
            Err(RecvTimeoutError::Timeout) => false,
            Err(RecvTimeoutError::Disconnected) => bail!("cannot read keys from the terminal"),
        };
        loop {
            match sampler.periods.try_recv() {
                Ok(period) => view.update(period?),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return sampler.ended(),
            }
            changed = true;
        }
    }
    Ok(())
}

/// A read from a terminal that has hung up may never return, so it has a thread of its own.
fn read_events() -> Receiver<Event> {
    let (sender, events) = mpsc::channel();
    thread::spawn(move || while event::read().is_ok_and(|event| sender.send(event).is_ok()) {});
    events
}
