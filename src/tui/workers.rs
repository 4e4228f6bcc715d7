//! Background threads. Each lane runs one job at a time, and the newest request wins.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use super::event::Event;
use super::job::{Job, Lane};
use crate::progress::{Progress, Status};

/// Computing gives way to drawing. On Linux this is for one thread alone.
const NICENESS: i32 = 10;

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
        let threads = if matches!(job.lane(), Lane::Query(_)) {
            1
        } else {
            self.threads
        };
        let worker = self
            .lanes
            .entry(job.lane())
            .or_insert_with(|| Worker::new(&self.events, threads));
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
        let running = [Lane::Export, Lane::Analysis]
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
    fn new(events: &Sender<Event>, threads: usize) -> Self {
        let (jobs, queue) = mpsc::channel::<(Job, Progress)>();
        let thread = spawn(events, move |events| {
            _ = rustix::process::nice(NICENESS);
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
