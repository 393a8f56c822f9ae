//! A progress bar for an input that takes long to read.

use std::io::{self, Read};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Short work shows no bar.
const DELAY: Duration = Duration::from_millis(400);

/// The bar on screen, so that a message or a result can take its line.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

static HAS_ENDED: AtomicBool = AtomicBool::new(false);

/// Lets no bar appear from now on, though a thread may still be reading ahead.
pub fn end() {
    HAS_ENDED.store(true, Ordering::SeqCst);
}

/// Removes the bar, if one is on screen. Further reading draws it again.
pub fn clear() {
    if let Some(bar) = SHOWN.lock().ok().and_then(|mut shown| shown.take()) {
        bar.finish_and_clear();
    }
}

/// Counts the bytes that pass through it. It draws only if standard error is a terminal.
pub struct Progress<R> {
    input: R,
    length: Option<u64>,
    position: u64,
    start: Instant,
}

impl<R> Progress<R> {
    pub fn new(input: R, length: Option<u64>) -> Self {
        Self { input, length, position: 0, start: Instant::now() }
    }

    fn bar(&self) -> ProgressBar {
        let template = match self.length {
            Some(_) => "reading {wide_bar} {bytes} of {total_bytes}, {eta} left",
            None => "reading {spinner} {bytes}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        ProgressBar::with_draw_target(self.length, ProgressDrawTarget::stderr())
            .with_style(style)
            .with_position(self.position)
    }
}

impl<R: Read> Read for Progress<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.input.read(buffer)?;
        self.position += read as u64;
        if read == 0 {
            clear();
        } else if self.start.elapsed() >= DELAY
            && let Ok(mut shown) = SHOWN.lock()
            && !HAS_ENDED.load(Ordering::SeqCst)
        {
            shown.get_or_insert_with(|| self.bar()).set_position(self.position);
        }
        Ok(read)
    }
}
