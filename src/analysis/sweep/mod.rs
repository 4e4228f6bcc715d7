//! Finding and scoring the clusterings of a study, as far and as exactly as is wanted.

mod range;
mod weigh;

use std::sync::{Arc, OnceLock};

use super::answer::Basis;
use super::appearance::Appearance;
use super::clustering::{Choice, Clustering, NamedPartition, Survey, sampling_error};
use super::findings::{self, Finding};
use super::naming;
use super::study::Study;
use super::verdict::Outcome;
use crate::error::Result;
use crate::partition::{Comparison, Grouping, Partition};
use crate::prepare::Labelling;
use crate::progress::Progress;
use crate::score::Scores;
use crate::settings::{Method, name_of};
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

/// Labels with more clusters are compared only with a k that was asked for.
const MOST_COMPARED: usize = 100;

pub struct Sweep<'a> {
    study: Arc<Study>,
    clusterings: Vec<Clustering>,
    /// `None` until groups have been looked for.
    survey: Option<Survey>,
    table_findings: Vec<Finding>,
    /// More rows than this are first estimated.
    exact_up_to: usize,
    progress: &'a Progress,
    /// Hears of every improvement.
    watcher: Option<&'a dyn Fn(Outcome)>,
}

impl<'a> Sweep<'a> {
    pub fn new(study: Arc<Study>, exact_up_to: usize, progress: &'a Progress) -> Self {
        Self {
            table_findings: findings::of_the_table(&study),
            study,
            clusterings: Vec::new(),
            survey: None,
            exact_up_to,
            progress,
            watcher: None,
        }
    }

    /// Carries on from clusterings found earlier, and tells `watcher` of each step.
    pub fn watched(self, clusterings: Vec<Clustering>, watcher: &'a dyn Fn(Outcome)) -> Self {
        Self {
            survey: clusterings.first().and_then(|it| it.survey.clone()),
            clusterings,
            watcher: Some(watcher),
            ..self
        }
    }

    /// Adds these k for every method, and the given labellings, unless they are there already.
    pub fn add(&mut self, ks: &[usize]) -> Result<()> {
        self.add_all(&self.study.swept_methods(), ks)
    }

    /// The same for one method.
    pub fn add_for(&mut self, method: Method, ks: &[usize]) -> Result<()> {
        self.add_all(&[method], ks)
    }

    fn add_all(&mut self, methods: &[Method], ks: &[usize]) -> Result<()> {
        self.introduce(self.find_all(methods, ks)?, FIRST_SAMPLE)?;
        self.refine_while(|scores| {
            let is_preview = scores.sample_size().is_some_and(|size| size < FIRST_SAMPLE);
            is_preview || scores.margin > GOOD_MARGIN
        })
    }

    /// As [`Self::add`], but with only a glance at the scores where they take long.
    pub fn preview(&mut self, ks: &[usize]) -> Result<()> {
        let fresh = self.find_all(&self.study.swept_methods(), ks)?;
        self.introduce(fresh, PREVIEW_SAMPLE)
    }

    fn find(&self, choice: Choice) -> Option<&Clustering> {
        self.clusterings
            .iter()
            .find(|clustering| clustering.choice == choice)
    }

    /// Scores these, and the given labellings if they are still to come.
    fn introduce(&mut self, mut fresh: Vec<Arc<NamedPartition>>, sample: usize) -> Result<()> {
        if self.clusterings.is_empty() {
            fresh.extend(self.placed());
        }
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
                is_renamed: false,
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

    /// The clustering that a model made of the rows, if there is one.
    fn placed(&self) -> Option<Arc<NamedPartition>> {
        let placement = self.study.placement.as_ref()?;
        let mut appearance = Appearance::plain(placement.partition.k());
        // A cluster keeps its colour whichever others got rows.
        appearance.colors.clone_from(&placement.clusters);
        Some(Arc::new(NamedPartition {
            choice: Choice::Given(0),
            name: "model".to_owned(),
            grouping: Grouping::new(&*self.study.geometry, placement.partition.clone()),
            cluster_names: placement.cluster_names(),
            is_renamed: false,
            noise: 0,
            appearance,
            comparison: None,
            gaps: if placement.has_scores() {
                OnceLock::new()
            } else {
                OnceLock::from(None)
            },
        }))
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

    /// The clusterings at these k that are not there yet.
    fn find_all(&self, methods: &[Method], ks: &[usize]) -> Result<Vec<Arc<NamedPartition>>> {
        let table = &self.study.table;
        let mut fresh = Vec::new();
        // The groups take no k.
        for &method in methods.iter().filter(|&&method| method != Method::Groups) {
            let mut ks = ks.to_vec();
            ks.retain(|&k| k <= self.study.max_k && self.find(Choice::Found(method, k)).is_none());
            if ks.is_empty() {
                continue;
            }
            let results = self.clusterings.len() + fresh.len() + ks.len();
            check_results(table.rows(), table.columns.len(), results)?;
            for grouping in self.study.cluster(method, &ks, self.progress)? {
                fresh.push(self.name_found(method, grouping, &fresh));
            }
        }
        Ok(fresh)
    }

    fn name_found(
        &self,
        method: Method,
        grouping: Grouping,
        fresh: &[Arc<NamedPartition>],
    ) -> Arc<NamedPartition> {
        let k = grouping.partition.k();
        let name = match method {
            Method::Groups => name_of(&method),
            Method::KMeans => format!("k={k}"),
            _ => format!("{} k={k}", name_of(&method)),
        };
        Arc::new(NamedPartition {
            choice: Choice::Found(method, k),
            name,
            cluster_names: naming::numbers(k),
            is_renamed: false,
            noise: 0,
            appearance: self.appearance(&grouping.partition, fresh),
            comparison: None,
            grouping,
            gaps: OnceLock::new(),
        })
    }

    /// Those that are scored, and then those about to be.
    fn known<'s>(
        &'s self,
        fresh: &'s [Arc<NamedPartition>],
    ) -> impl Iterator<Item = &'s Arc<NamedPartition>> {
        self.clusterings.iter().map(|it| &it.named).chain(fresh)
    }

    /// Taken over from the clustering with the nearest k.
    fn appearance(&self, partition: &Partition, fresh: &[Arc<NamedPartition>]) -> Appearance {
        let known = self.known(fresh);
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
        let method = self.study.method();
        let k = given.k();
        if let Some(found) = fresh
            .iter()
            .find(|other| other.choice == Choice::Found(method, k))
        {
            return Ok(Some(Comparison::new(given, found.partition())));
        }
        let settings = &self.study.settings;
        let is_swept = settings.finds_clusters() && self.study.swept_methods().contains(&method);
        if !is_swept || k > self.study.max_k.min(MOST_COMPARED) {
            return Ok(None);
        }
        let found = self.study.cluster(method, &[k], self.progress)?;
        Ok(Some(Comparison::new(given, &found[0].partition)))
    }

    /// Narrows every estimate, and then replaces it with the exact value.
    pub fn refine(&mut self) -> Result<()> {
        let most = self.study.geometry.len() / ROWS_PER_SAMPLED_ROW;
        self.refine_while(|scores| scores.sample_size().is_some_and(|size| size <= most))?;
        self.score(&self.having(|scores| !scores.is_exact()), None)
    }

    /// Scores every row of the answer, and of any clustering that could outscore it to become the answer.
    pub fn finish_answer(&mut self) -> Result<()> {
        loop {
            let outcome = self.outcome();
            let answer = outcome.answer();
            let bar = answer.scores.mean - answer.scores.margin;
            let pending = match outcome.verdict.basis {
                Basis::Score => {
                    self.having(|scores| !scores.is_exact() && scores.mean + scores.margin >= bar)
                }
                _ if answer.scores.is_exact() => Vec::new(),
                _ => vec![Arc::clone(&answer.named)],
            };
            if pending.is_empty() {
                return self.name_answer();
            }
            self.score(&pending, None)?;
        }
    }

    /// Gives the answer the names of `--names`.
    fn name_answer(&mut self) -> Result<()> {
        let names = self.study.settings.names.clone();
        // A model's clusters get theirs whether or not they get rows.
        if names.is_empty() || self.study.placement.is_some() {
            return Ok(());
        }
        let at = self.outcome().verdict.answer;
        naming::check_count(&names, &self.clusterings[at])?;
        self.clusterings[at].rename(names);
        self.announce();
        Ok(())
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
        let placement = self.study.placement.as_ref();
        let scores = match sample {
            _ if placement.is_some_and(|it| !it.has_scores()) => groupings
                .map(|it| Scores::undefined(&it.partition))
                .collect(),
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
                sampling_error: sampling_error(named.partition(), &scores),
                scores: Arc::new(scores),
                survey: None,
                evidence: self
                    .find(named.choice)
                    .map(|old| Arc::clone(&old.evidence))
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
        self.announce();
        Ok(())
    }

    fn announce(&self) {
        if let Some(watcher) = self.watcher
            && !self.clusterings.is_empty()
        {
            watcher(self.outcome());
        }
    }

    /// There must be a clustering by now.
    pub fn outcome(&self) -> Outcome {
        let mut clusterings = self.clusterings.clone();
        for clustering in &mut clusterings {
            clustering.survey.clone_from(&self.survey);
        }
        Outcome::new(Arc::clone(&self.study), clusterings, &self.table_findings)
    }
}
