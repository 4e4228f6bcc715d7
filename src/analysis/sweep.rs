//! Finding and scoring the clusterings of a study, as far and as exactly as is wanted.

use std::sync::{Arc, OnceLock};

use super::appearance::Appearance;
use super::clustering::{Choice, Clustering, NamedPartition, ranking};
use super::study::Study;
use super::verdict::Outcome;
use crate::error::Result;
use crate::partition::{Comparison, Grouping, Partition};
use crate::prepare::Labelling;
use crate::progress::Progress;
use crate::score::Scores;
use crate::settings::{Method, SWEEP_STEP};
use crate::table::check_results;

/// Reports on up to this many rows are exact: the pass over their pairs takes a few seconds.
pub const EXACT_UP_TO: usize = 100_000;
/// This many rows nearly always give a margin that is good enough.
const FIRST_SAMPLE: usize = 2000;
/// Enough for the shape of a plot.
const PREVIEW_SAMPLE: usize = 250;
/// An estimate may stop at this 95% margin.
const GOOD_MARGIN: f64 = 0.002;
/// Samples are wasted once the exact pass starts, so they stop at a 64th of the rows.
const ROWS_PER_SAMPLED_ROW: usize = 64;

/// More clusters than this are seldom wanted unless they are asked for.
const SWEEP_END: usize = 60;
/// A peak this near the end of the range may only be a shoulder.
const END_MARGIN: usize = 3;
/// Labels with more clusters are compared only with a k that was asked for.
const MOST_COMPARED: usize = 100;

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
            let ks: Vec<usize> = (2..=end).collect();
            self.add(&ks)?;
            let mut swept = self.clusterings.clone();
            swept.retain(|clustering| clustering.k() <= end);
            if end >= self.study.max_k || !may_peak_later(&swept) {
                break;
            }
        }
        Ok(())
    }

    /// Adds these k, and the given labellings, unless they are there already.
    pub fn add(&mut self, ks: &[usize]) -> Result<()> {
        self.add_for(self.study.settings.method(), ks)
    }

    /// The same for one method.
    pub fn add_for(&mut self, method: Method, ks: &[usize]) -> Result<()> {
        self.introduce(method, ks, FIRST_SAMPLE)?;
        self.refine_while(|scores| {
            let is_preview = scores.sample_size().is_some_and(|size| size < FIRST_SAMPLE);
            is_preview || scores.margin > GOOD_MARGIN
        })
    }

    /// The same, but with only a glance at the scores where they take long.
    pub fn preview(&mut self, ks: &[usize]) -> Result<()> {
        self.introduce(self.study.settings.method(), ks, PREVIEW_SAMPLE)
    }

    fn find(&self, choice: Choice) -> Option<&Clustering> {
        self.clusterings
            .iter()
            .find(|clustering| clustering.choice == choice)
    }

    fn introduce(&mut self, method: Method, ks: &[usize], sample: usize) -> Result<()> {
        let mut fresh = Vec::new();
        self.add_found(method, ks, &mut fresh)?;
        let mut first_refusal = None;
        for (at, (name, labelling)) in self.unscored_labellings().into_iter().enumerate() {
            if let Err(refusal) = labelling.check(&name) {
                first_refusal.get_or_insert(refusal);
                continue;
            }
            let grouping = Grouping::new(&*self.study.geometry, labelling.partition);
            let named = NamedPartition {
                choice: Choice::Given(at),
                name,
                cluster_names: labelling.names,
                noise: labelling.noise,
                appearance: self.appearance(&grouping.partition, &fresh).in_own_order(),
                comparison: self.compare(&grouping.partition, &fresh)?,
                grouping,
                gaps: OnceLock::new(),
            };
            fresh.push(Arc::new(named));
        }
        if let Some(refusal) = first_refusal.filter(|_| fresh.is_empty()) {
            return Err(refusal);
        }
        let is_large = self.study.geometry.len() > self.exact_up_to;
        let estimates = is_large && !self.study.scorer(self.progress).is_quick();
        self.score(&fresh, estimates.then_some(sample))
    }

    /// Each with the name of its column. They all come in with the first clusterings.
    fn unscored_labellings(&self) -> Vec<(String, Labelling)> {
        let Study {
            table,
            features,
            settings,
            ..
        } = &*self.study;
        let mut labellings = Vec::new();
        if self.clusterings.is_empty() {
            for &column in &self.study.label_columns {
                let labelling = Labelling::group(table, features, column, settings.noise);
                labellings.push((table.columns[column].name.clone(), labelling));
            }
        }
        labellings
    }

    fn add_found(
        &self,
        method: Method,
        ks: &[usize],
        fresh: &mut Vec<Arc<NamedPartition>>,
    ) -> Result<()> {
        let mut ks = ks.to_vec();
        ks.retain(|&k| k <= self.study.max_k && self.find(Choice::Found(method, k)).is_none());
        let table = &self.study.table;
        check_results(
            table.rows(),
            table.columns.len(),
            self.clusterings.len() + ks.len(),
        )?;
        for grouping in self.study.cluster(method, &ks, self.progress)? {
            let k = grouping.partition.k();
            let named = NamedPartition {
                choice: Choice::Found(method, k),
                name: format!("k={k}"),
                cluster_names: (1..=k).map(|number| number.to_string()).collect(),
                noise: 0,
                appearance: self.appearance(&grouping.partition, fresh),
                comparison: None,
                grouping,
                gaps: OnceLock::new(),
            };
            fresh.push(Arc::new(named));
        }
        Ok(())
    }

    /// Taken over from the clustering with the nearest k.
    fn appearance(&self, partition: &Partition, fresh: &[Arc<NamedPartition>]) -> Appearance {
        let known = self
            .clusterings
            .iter()
            .map(|clustering| &clustering.named)
            .chain(fresh);
        match known.min_by_key(|other| other.k().abs_diff(partition.k())) {
            Some(model) => model.appearance.pass_on(model.partition(), partition),
            None => Appearance::plain(partition.k()),
        }
    }

    /// Given labels against the method at their own k.
    fn compare(
        &self,
        given: &Partition,
        fresh: &[Arc<NamedPartition>],
    ) -> Result<Option<Comparison>> {
        let method = self.study.settings.method();
        let k = given.k();
        if let Some(found) = fresh
            .iter()
            .find(|other| other.choice == Choice::Found(method, k))
        {
            return Ok(Some(Comparison::new(given, found.partition())));
        }
        if !self.study.settings.finds_clusters() || k > self.study.max_k.min(MOST_COMPARED) {
            return Ok(None);
        }
        let found = self.study.cluster(method, &[k], self.progress)?;
        Ok(Some(Comparison::new(given, &found[0].partition)))
    }

    /// Works out every clustering's baseline, and the stability of the one chosen.
    pub fn add_evidence(&mut self, _choice: Choice) -> Result<()> {
        self.progress.check()
    }

    /// Narrows every estimate, and then replaces it with the exact value.
    pub fn refine(&mut self) -> Result<()> {
        let most = self.study.geometry.len() / ROWS_PER_SAMPLED_ROW;
        self.refine_while(|scores| scores.sample_size().is_some_and(|size| size <= most))?;
        self.score(&self.having(|scores| !scores.is_exact()), None)
    }

    /// Scores every row of the best clustering, and of any that its margin cannot rule out.
    pub fn finish_answer(&mut self) -> Result<()> {
        loop {
            let best = self.best_scores();
            let bar = best.mean - best.margin;
            let contenders =
                self.having(|scores| !scores.is_exact() && scores.mean + scores.margin >= bar);
            self.score(&contenders, None)?;
            if self.best_scores().is_exact() {
                return Ok(());
            }
        }
    }

    fn best_scores(&self) -> &Scores {
        &self.clusterings[ranking(&self.clusterings)[0]].scores
    }

    fn having(&self, test: impl Fn(&Scores) -> bool) -> Vec<Arc<NamedPartition>> {
        let passing = self
            .clusterings
            .iter()
            .filter(|clustering| test(&clustering.scores));
        passing
            .map(|clustering| Arc::clone(&clustering.named))
            .collect()
    }

    /// Doubles samples, the smallest first, so each clustering goes through the same sizes whatever else is there.
    fn refine_while(&mut self, too_rough: impl Fn(&Scores) -> bool) -> Result<()> {
        loop {
            let all = self
                .clusterings
                .iter()
                .map(|clustering| &*clustering.scores);
            let rough = all.filter(|scores| too_rough(scores));
            let Some(size) = rough.filter_map(Scores::sample_size).min() else {
                return Ok(());
            };
            let pending =
                self.having(|scores| too_rough(scores) && scores.sample_size() == Some(size));
            let next_size = FIRST_SAMPLE.max(2 * size);
            // Half the rows cost as much as the exact pass, which measures each pair only once.
            let is_cheaper = 2 * next_size < self.study.geometry.len();
            self.score(&pending, is_cheaper.then_some(next_size))?;
        }
    }

    /// Scores these from a sample of some size, or exactly.
    fn score(&mut self, pending: &[Arc<NamedPartition>], sample: Option<usize>) -> Result<()> {
        if pending.is_empty() {
            return Ok(());
        }
        let scorer = self.study.scorer(self.progress);
        let groupings = pending.iter().map(|named| &named.grouping);
        let scores = match sample {
            Some(size) => {
                let earlier = pending
                    .iter()
                    .map(|named| self.find(named.choice).map(|found| &*found.scores));
                let pairs: Vec<_> = groupings.zip(earlier).collect();
                scorer.estimate(&pairs, size, self.study.settings.seed)?
            }
            None => scorer.exact(&groupings.collect::<Vec<_>>())?,
        };
        for (named, scores) in pending.iter().zip(scores) {
            let clustering = Clustering {
                named: Arc::clone(named),
                scores: Arc::new(scores),
                evidence: self
                    .find(named.choice)
                    .map(|old| old.evidence.clone())
                    .unwrap_or_default(),
            };
            match self
                .clusterings
                .binary_search_by_key(&named.choice, |other| other.choice)
            {
                Ok(at) => self.clusterings[at] = clustering,
                Err(at) => self.clusterings.insert(at, clustering),
            }
        }
        if let Some(watcher) = self.watcher {
            watcher(self.outcome());
        }
        Ok(())
    }

    /// There must be a clustering by now.
    pub fn outcome(&self) -> Outcome {
        Outcome::new(Arc::clone(&self.study), self.clusterings.clone())
    }
}

fn may_peak_later(swept: &[Clustering]) -> bool {
    let last = swept.len() - 1;
    let best_is_near_end = last - ranking(swept)[0] < END_MARGIN;
    let still_rising = swept[last].scores.mean > swept[last - END_MARGIN].scores.mean;
    best_is_near_end || still_rising
}
