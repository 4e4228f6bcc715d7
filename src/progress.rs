//! Progress and cancellation, for all long work.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// The first moments of a stage, and its first sliver of work, say little about its pace.
const SETTLING_TIME: Duration = Duration::from_secs(1);
const SETTLING_FRACTION: f64 = 1e-4;

/// A handle shared by the work, which reports to it, and whoever watches or cancels that work.
#[derive(Clone, Default)]
pub struct Progress(Arc<State>);

#[derive(Default)]
struct State {
    cancelled: Arc<AtomicBool>,
    done: AtomicUsize,
    stage: Mutex<Option<Stage>>,
}

#[derive(Clone, Copy)]
struct Stage {
    name: &'static str,
    total: usize,
    began: Instant,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub stage: &'static str,
    pub fraction: f64,
    pub time_left: Option<Duration>,
}

impl Progress {
    pub fn begin(&self, name: &'static str, total: usize) {
        self.0.done.store(0, Relaxed);
        let began = Instant::now();
        *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner) =
            Some(Stage { name, total, began });
    }

    /// Counts finished work, and fails if the rest is no longer wanted.
    pub fn advance(&self, amount: usize) -> Result<()> {
        self.0.done.fetch_add(amount, Relaxed);
        self.check()
    }

    pub fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// The flag behind [`Self::cancel`], for a signal handler to set.
    pub fn cancel_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0.cancelled)
    }

    /// A handle that stops with this one but whose stages nobody sees.
    pub fn silent(&self) -> Self {
        Self(Arc::new(State {
            cancelled: self.cancel_flag(),
            ..State::default()
        }))
    }

    pub fn status(&self) -> Option<Status> {
        let stage = (*self.0.stage.lock().unwrap_or_else(PoisonError::into_inner))?;
        let done = self.0.done.load(Relaxed);
        let fraction = match stage.total {
            0 => 0.0,
            total => (done as f64 / total as f64).min(1.0),
        };
        let elapsed = stage.began.elapsed();
        let is_steady = elapsed > SETTLING_TIME && fraction > SETTLING_FRACTION;
        let time_left = is_steady.then(|| elapsed.mul_f64((1.0 - fraction) / fraction));
        Some(Status {
            stage: stage.name,
            fraction,
            time_left,
        })
    }
}
