//! Background threads. Each lane runs one job at a time, and the newest request wins.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use super::event::Event;
use super::job::{Job, Lane};
use crate::progress::{Progress, Status};

/// Computing gives way to drawing, and the analysis, which can take minutes, to what the screen waits for.
/// On Linux a niceness is for one thread and those that it starts.
const ANALYSIS_NICENESS: i32 = 12;
const OTHER_NICENESS: i32 = 4;

/// A thread whose panic ends the explorer in good order.
pub fn spawn(
    events: &Sender<Event>,
    work: impl FnOnce(&Sender<Event>) + Send + 'static,
) -> JoinHandle<()> {
    let events = events.clone();
    thread::spawn(move || {
        if catch_unwind(AssertUnwindSafe(|| work(&events))).is_err() {
            _ = events.send(Event::Crashed);
        }
    })
}

pub struct Workers {
    events: Sender<Event>,
    threads: usize,
    lanes: HashMap<Lane, Worker>,
}

struct Worker {
    jobs: Sender<(Job, Progress)>,
    /// Of the newest job.
    progress: Progress,
    thread: JoinHandle<()>,
}

impl Workers {
    pub fn new(events: Sender<Event>, threads: usize) -> Self {
        Self {
            events,
            threads,
            lanes: HashMap::new(),
        }
    }

    pub fn start(&mut self, job: Job) {
        let lane = job.lane();
        let worker = self
            .lanes
            .entry(lane)
            .or_insert_with(|| Worker::new(&self.events, lane, self.threads));
        std::mem::take(&mut worker.progress).cancel();
        _ = worker.jobs.send((job, worker.progress.clone()));
    }

    pub fn stop(&mut self, lane: Lane) {
        if let Some(worker) = self.lanes.get(&lane) {
            worker.progress.cancel();
        }
    }

    /// Of the running job that the user most wants to hear about.
    pub fn status(&self) -> Option<Status> {
        let running = [Lane::Export, Lane::EveryRow, Lane::Analysis]
            .into_iter()
            .filter_map(|lane| self.lanes.get(&lane));
        running
            .filter(|worker| worker.progress.check().is_ok())
            .find_map(|worker| worker.progress.status())
    }
}

impl Drop for Workers {
    /// Only an export is waited for, so that it can take its unfinished draft away.
    fn drop(&mut self) {
        for worker in self.lanes.values() {
            worker.progress.cancel();
        }
        if let Some(Worker { jobs, thread, .. }) = self.lanes.remove(&Lane::Export) {
            drop(jobs);
            _ = thread.join();
        }
    }
}

impl Worker {
    /// With a thread pool of its own, so that a short job never queues behind a long one.
    fn new(events: &Sender<Event>, lane: Lane, most_threads: usize) -> Self {
        let threads = match lane {
            Lane::Query(_) => 1,
            _ => most_threads,
        };
        let niceness = match lane {
            Lane::Analysis => ANALYSIS_NICENESS,
            _ => OTHER_NICENESS,
        };
        let (jobs, queue) = mpsc::channel::<(Job, Progress)>();
        let thread = spawn(events, move |events| {
            _ = rustix::process::nice(niceness);
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .use_current_thread()
                .build();
            if pool.is_err() {
                _ = events.send(Event::Crashed);
            }
            while let Ok(first) = queue.recv() {
                let (job, progress) = queue.try_iter().last().unwrap_or(first);
                job.run(&progress, &|event| _ = events.send(event));
                // Marks it as no longer running.
                progress.cancel();
            }
        });
        Self {
            jobs,
            progress: Progress::default(),
            thread,
        }
    }
}
