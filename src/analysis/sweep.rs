//! Finding and scoring the clusterings of a study, as far and as exactly as is wanted.

use std::sync::{Arc, OnceLock};

use super::clustering::{Choice, Clustering, NamedPartition};
use super::overlap::{Appearance, Comparison};
use super::{Study, Verdict, verdict};
use crate::error::Result;
use crate::methods::kmeans;
use crate::partition::Grouping;
use crate::prepare::Labelling;
use crate::progress::Progress;
use crate::score::Scores;
use crate::settings::Method;
use crate::settings::SWEEP_STEP;

/// Reports on up to this many rows are exact.
pub const EXACT_UP_TO: usize = 100_000;
const FIRST_SAMPLE: usize = 2000;
const PREVIEW_SAMPLE: usize = 250;
/// An estimate may stop at this 95% margin.
const GOOD_MARGIN: f64 = 0.002;

const SWEEP_END: usize = 60;
/// Labels with more clusters are compared only with a k that was asked for.
const MOST_COMPARED: usize = 100;

/// The clusterings so far, in the order of their [`Choice`], and what they come to.
#[derive(Clone)]
pub struct Outcome {
    pub study: Arc<Study>,
    pub clusterings: Vec<Clustering>,
    pub verdict: Verdict,
}

impl Outcome {
    pub fn best(&self) -> &Clustering {
        &self.clusterings[self.verdict.best]
    }

    pub fn find(&self, choice: Choice) -> Option<&Clustering> {
        self.clusterings
            .iter()
            .find(|clustering| clustering.choice == choice)
    }
}

pub struct Sweep<'a> {
    study: Arc<Study>,
    clusterings: Vec<Clustering>,
    /// More rows than this are first estimated.
    exact_up_to: usize,
    progress: &'a Progress,
    /// Hears of every improvement.
    watcher: Option<&'a dyn Fn(Outcome)>,
}

impl<'a> Sweep<'a> {
    pub fn new(study: Arc<Study>, exact_up_to: usize, progress: &'a Progress) -> Self {
        Self {
            study,
            clusterings: Vec::new(),
            exact_up_to,
            progress,
            watcher: None,
        }
    }

    /// Carries on from clusterings found earlier, and tells `watcher` of each step.
    pub fn watched(self, clusterings: Vec<Clustering>, watcher: &'a dyn Fn(Outcome)) -> Self {
        Self {
            clusterings,
            watcher: Some(watcher),
            ..self
        }
    }

    /// Everything that the settings ask for and that is not there yet.
    pub fn run(&mut self) -> Result<()> {
        let settings = &Arc::clone(&self.study).settings;
        if !settings.ks.is_empty() || !settings.finds_clusters() {
            return self.add(&settings.ks);
        }
        for end in (SWEEP_STEP..=SWEEP_END).step_by(SWEEP_STEP) {
            self.add(&(2..=end).collect::<Vec<_>>())?;
            let swept: Vec<Clustering> = self
                .clusterings
                .iter()
                .filter(|clustering| clustering.k() <= end)
                .cloned()
                .collect();
            let score = |back: usize| swept[swept.len() - 1 - back].scores.mean;
            if end >= self.study.max_k
                || !(verdict::best_of(&swept) + 3 >= swept.len() || score(0) > score(3))
            {
                break;
            }
        }
        Ok(())
    }

    /// Adds k-means for these k, and the given labellings, unless they are there already.
    pub fn add(&mut self, ks: &[usize]) -> Result<()> {
        self.introduce(ks, FIRST_SAMPLE)?;
        self.refine_while(|scores| {
            scores.margin > GOOD_MARGIN
                || scores.sample_size().is_some_and(|size| size < FIRST_SAMPLE)
        })
    }

    /// The same, but with only a glance at the scores where they take long.
    pub fn preview(&mut self, ks: &[usize]) -> Result<()> {
        self.introduce(ks, PREVIEW_SAMPLE)
    }

    fn introduce(&mut self, ks: &[usize], sample: usize) -> Result<()> {
        let study = Arc::clone(&self.study);
        let is_new = |choice| {
            self.clusterings
                .iter()
                .all(|clustering| clustering.choice != choice)
        };
        let ks: Vec<usize> = ks
            .iter()
            .copied()
            .filter(|&k| k <= study.max_k && is_new(Choice::Found(Method::KMeans, k)))
            .collect();
        let columns = if is_new(Choice::Given(0)) {
            study
                .table
                .find_columns("--labels", &study.settings.labels)?
        } else {
            Vec::new()
        };
        let read = |&column: &usize| {
            Labelling::read(&study.table, &study.features, column, study.settings.noise)
        };
        let labellings = columns.iter().map(read).collect::<Result<Vec<_>>>()?;
        let groupings = kmeans::cluster(&study.space, &ks, study.settings.seed, self.progress)?;

        let mut fresh: Vec<Arc<NamedPartition>> = Vec::new();
        for grouping in groupings {
            let k = grouping.partition.k();
            let names = (1..=k).map(|number| number.to_string()).collect();
            fresh.push(Arc::new(self.identify(
                Choice::Found(Method::KMeans, k),
                format!("k={k}"),
                grouping,
                names,
                &fresh,
            )));
        }
        for (at, (column, labelling)) in columns.into_iter().zip(labellings).enumerate() {
            let (name, grouping) = (
                study.table.columns[column].name.clone(),
                Grouping::new(&study.space, labelling.partition),
            );
            let comparison = self.compare(&grouping, &fresh)?;
            let named = self.identify(Choice::Given(at), name, grouping, labelling.names, &fresh);
            fresh.push(Arc::new(NamedPartition {
                noise: labelling.noise,
                comparison,
                ..named
            }));
        }
        if !fresh.is_empty() {
            let estimates =
                study.space.len() > self.exact_up_to && !study.scorer(self.progress).is_quick();
            self.score(&fresh, estimates.then_some(sample))?;
        }
        Ok(())
    }

    fn identify(
        &self,
        choice: Choice,
        name: String,
        grouping: Grouping,
        cluster_names: Vec<String>,
        fresh: &[Arc<NamedPartition>],
    ) -> NamedPartition {
        let known = self
            .clusterings
            .iter()
            .map(|clustering| &clustering.named)
            .chain(fresh);
        let model = known.min_by_key(|other| other.k().abs_diff(grouping.partition.k()));
        let appearance = Appearance::after(model.map(Arc::as_ref), &grouping.partition);
        NamedPartition {
            choice,
            name,
            grouping,
            cluster_names,
            noise: 0,
            appearance,
            comparison: None,
            gaps: OnceLock::new(),
        }
    }

    fn compare(
        &self,
        given: &Grouping,
        fresh: &[Arc<NamedPartition>],
    ) -> Result<Option<Comparison>> {
        let (study, k) = (&self.study, given.partition.k());
        let against = |kmeans: &Grouping| Comparison::new(&given.partition, &kmeans.partition);
        if let Some(kmeans) = fresh
            .iter()
            .find(|other| other.choice == Choice::Found(Method::KMeans, k))
        {
            return Ok(Some(against(&kmeans.grouping)));
        }
        let ks = if study.settings.finds_clusters() && k <= study.max_k.min(MOST_COMPARED) {
            vec![k]
        } else {
            Vec::new()
        };
        Ok(
            kmeans::cluster(&study.space, &ks, study.settings.seed, self.progress)?
                .first()
                .map(against),
        )
    }

    /// Narrows every estimate, and then replaces it with the exact value.
    pub fn refine(&mut self) -> Result<()> {
        // Samples are wasted once the exact pass starts, so they stop while they are cheap beside it.
        let most = self.study.space.len() / 64;
        self.refine_while(|scores| scores.sample_size().is_some_and(|size| size <= most))?;
        self.finish(|_| true)
    }

    /// Scores every row of the best clustering, and of any that its margin cannot rule out.
    pub fn finish_best(&mut self) -> Result<()> {
        let best = &self.clusterings[verdict::best_of(&self.clusterings)].scores;
        let bar = best.mean - best.margin;
        self.finish(|scores| scores.mean + scores.margin >= bar)?;
        if self.clusterings[verdict::best_of(&self.clusterings)]
            .scores
            .is_exact()
        {
            Ok(())
        } else {
            self.finish_best()
        }
    }

    fn finish(&mut self, wanted: impl Fn(&Scores) -> bool) -> Result<()> {
        let pending = self
            .clusterings
            .iter()
            .filter(|clustering| !clustering.scores.is_exact() && wanted(&clustering.scores));
        let pending: Vec<_> = pending
            .map(|clustering| Arc::clone(&clustering.named))
            .collect();
        if pending.is_empty() {
            Ok(())
        } else {
            self.score(&pending, None)
        }
    }

    /// Doubles samples, the smallest first, so each clustering goes through the same sizes whatever else is there.
    fn refine_while(&mut self, too_rough: impl Fn(&Scores) -> bool) -> Result<()> {
        loop {
            let rough = || {
                self.clusterings
                    .iter()
                    .filter(|clustering| too_rough(&clustering.scores))
            };
            let Some(size) = rough()
                .filter_map(|clustering| clustering.scores.sample_size())
                .min()
            else {
                return Ok(());
            };
            let pending =
                rough().filter(|clustering| clustering.scores.sample_size() == Some(size));
            let pending: Vec<_> = pending
                .map(|clustering| Arc::clone(&clustering.named))
                .collect();
            self.score(
                &pending,
                Some(FIRST_SAMPLE.max(2 * size)).filter(|size| 2 * size < self.study.space.len()),
            )?;
        }
    }

    /// Scores these from a sample of some size, or exactly.
    fn score(&mut self, pending: &[Arc<NamedPartition>], sample: Option<usize>) -> Result<()> {
        let scorer = self.study.scorer(self.progress);
        let earlier = |named: &NamedPartition| {
            self.clusterings
                .iter()
                .find(|other| other.choice == named.choice)
                .map(|other| &*other.scores)
        };
        let scores = match sample {
            Some(size) => {
                let clusterings: Vec<_> = pending
                    .iter()
                    .map(|named| (&named.grouping, earlier(named)))
                    .collect();
                scorer.estimate(&clusterings, size, self.study.settings.seed)?
            }
            None => scorer.exact(
                &pending
                    .iter()
                    .map(|named| &named.grouping)
                    .collect::<Vec<_>>(),
            )?,
        };
        for (named, scores) in pending.iter().zip(scores) {
            let clustering = Clustering {
                named: Arc::clone(named),
                scores: Arc::new(scores),
            };
            match self
                .clusterings
                .binary_search_by_key(&named.choice, |other| other.choice)
            {
                Ok(at) => self.clusterings[at] = clustering,
                Err(at) => self.clusterings.insert(at, clustering),
            }
        }
        self.watcher
            .into_iter()
            .for_each(|watcher| watcher(self.outcome()));
        Ok(())
    }

    /// There must be a clustering by now.
    pub fn outcome(&self) -> Outcome {
        let verdict = Verdict::new(&self.study, &self.clusterings);
        Outcome {
            study: Arc::clone(&self.study),
            clusterings: self.clusterings.clone(),
            verdict,
        }
    }
}
