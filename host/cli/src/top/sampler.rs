//! The thread that owns the device, so that a slow terminal and a slow link do not hold each other up.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hsc_analysis::{Connection, DeviceAddress, Period, Plan, Size, Watch};
use hsc_host::{Driver, TypeMask, Window};

use crate::failure::wrong_call;
use crate::{device, device_counters};

/// The periods that may wait for a slow reader before sampling waits too.
const BACKLOG: usize = 16;
const GRACE: Duration = Duration::from_secs(2);
const CRASHED: &str = "the sampling thread crashed";

#[derive(clap::Args)]
#[command(next_help_heading = "Starting a monitor that is disabled")]
pub struct Start {
    /// The size of a range, such as 64, 4KiB or 2MiB [default: 4096]
    #[arg(long, value_name = "BYTES")]
    granularity: Option<Size>,
    /// Count only these types, joined by `,` or `+`: read, write, lock, move, fetch, request,
    /// response, outgoing, incoming [default: all]
    #[arg(long = "type", value_name = "NAMES")]
    types: Option<TypeMask>,
    #[command(flatten)]
    counters: device_counters::Args,
    /// Load FRL_stat with this file; for a running monitor, only take the counters' names from it
    #[arg(long, value_name = "STAT.toml")]
    config: Option<PathBuf>,
    /// Only watch, even if the monitor is disabled
    #[arg(long, conflicts_with_all = ["granularity", "types", "monitors", "watching"])]
    no_start: bool,
}

impl Start {
    /// Also gives what the user should be told.
    fn watch(&self, address: &DeviceAddress) -> Result<(Watch<Connection>, Vec<String>)> {
        let driver = Driver::probe(self.counters.open(address)?)?;
        let capabilities = *driver.capabilities();
        let config = device::config(self.config.as_deref(), &capabilities)?;
        let granularity = self.granularity.unwrap_or(Size(4096));
        let plan = Plan::new(&capabilities.profile, granularity, Window::Aligned)
            .map_err(|error| wrong_call("--granularity", error))?
            .with_types(self.types.unwrap_or(TypeMask::ALL));
        let plan = self.counters.plan(plan, &driver)?;

        let mut notes = Vec::new();
        let (watch, discarded) = Watch::join(driver, (!self.no_start).then_some(&plan), config)?;
        let Some(discarded) = discarded else {
            if self.granularity.is_some() || self.types.is_some() {
                notes.push("the monitor was running: --granularity and --type are ignored".into());
            }
            let ignored = |option| format!("the monitor was running: {option} is ignored");
            notes.extend(self.counters.first_given().map(ignored));
            if self.config.is_some() {
                notes.push("--config was not loaded: it only names the monitor's counters".into());
            }
            return Ok((watch, notes));
        };
        notes.push("the monitor was disabled: started it, and will leave it running".into());
        if discarded > 0 {
            notes.push(format!("discarded {discarded} unread records of an earlier run"));
        }
        Ok((watch, notes))
    }
}

#[derive(Default)]
struct Shared {
    milliseconds: AtomicU64,
    stop: AtomicBool,
    ended: AtomicBool,
}

pub struct Sampler {
    pub periods: Receiver<Result<Period>>,
    shared: Arc<Shared>,
}

impl Sampler {
    /// Returns once the device is open and watched, with the notes on how that went.
    pub fn spawn(
        address: DeviceAddress,
        start: Start,
        milliseconds: u64,
        count: Option<u64>,
    ) -> Result<(Self, Vec<String>)> {
        let shared = Arc::new(Shared { milliseconds: milliseconds.into(), ..Shared::default() });
        let (opened, opening) = mpsc::channel();
        let (sender, periods) = mpsc::sync_channel(BACKLOG);
        let sampler = Self { periods, shared: Arc::clone(&shared) };
        thread::spawn(move || {
            let (mut watch, notes) = match start.watch(&address) {
                Ok(watching) => watching,
                Err(error) => return drop(opened.send(Err(error))),
            };
            drop(opened.send(Ok(notes)));
            for _ in 0..count.unwrap_or(u64::MAX) {
                let length = shared.milliseconds.load(Relaxed);
                let stale =
                    || shared.stop.load(Relaxed) || shared.milliseconds.load(Relaxed) != length;
                let period = watch.period(Duration::from_millis(length), stale);
                let failed = period.is_err();
                let unheard =
                    sender.send(period.context("cannot go on watching the device")).is_err();
                if failed || unheard || shared.stop.load(Relaxed) {
                    break;
                }
            }
            shared.ended.store(true, Relaxed);
        });
        Ok((sampler, opening.recv().ok().context(CRASHED)??))
    }

    pub fn set_period(&self, milliseconds: u64) {
        self.shared.milliseconds.store(milliseconds, Relaxed);
    }

    /// Whether the periods ran out for a good reason.
    pub fn ended(&self) -> Result<()> {
        ensure!(self.shared.ended.load(Relaxed), CRASHED);
        Ok(())
    }
}

impl Drop for Sampler {
    /// Lets the thread finish its access, so that half a request is not left on a serial line.
    fn drop(&mut self) {
        self.shared.stop.store(true, Relaxed);
        while self.periods.recv_timeout(GRACE).is_ok() {}
    }
}
