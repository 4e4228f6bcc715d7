//! The course of a sweep: the first k, the groups, and then more k while they promise something.

use std::sync::Arc;

use super::{FIRST_SAMPLE, Sweep};
use crate::analysis::answer::{END_MARGIN, SWEEP_END};
use crate::analysis::clustering::{Choice, Clustering, NamedPartition, Survey, ranking};
use crate::analysis::natural::{Agreement, NaturalGroups};
use crate::error::Result;
use crate::methods::groups;
use crate::partition::{Grouping, Partition};
use crate::settings::{Method, SWEEP_STEP};

/// Unclustered data seldom scores further above its baseline.
const CHANCE_EXCESS: f64 = 0.03;
/// On few rows it can, but seldom by more of the baseline's SDs than this.
const CHANCE_SPREADS: f64 = 2.0;
/// With fewer rows a cluster, scores rise on any data.
const FEW_ROWS: usize = 5;
/// So far above the baseline, even clusters of a few rows are real.
const STRONG_EXCESS: f64 = 0.15;
/// On more rows, an estimate costs under a third of the exact pass, and so steers each further step of the sweep.
const STEERED_EXACTLY_UP_TO: usize = 12 * FIRST_SAMPLE;

impl Sweep<'_> {
    /// Everything that the settings ask for and that is not there yet.
    pub fn run(&mut self) -> Result<()> {
        let study = Arc::clone(&self.study);
        let settings = &study.settings;
        let ks = settings.first_ks();
        let mut methods = study.swept_methods();
        if study.looks_for_groups() && self.survey.is_none() {
            if self.watcher.is_some() {
                // The first plot does not wait for the groups, at the cost of a second pass.
                self.add(&ks)?;
            }
            self.add_groups(&methods, &ks)?;
        }
        if methods.is_empty() && settings.labels.is_empty() && self.group_count() == 1 {
            // Only groups were asked for and there are none, so slices are all there is to give.
            methods.push(study.method());
        }
        self.add_all(&methods, &ks)?;
        if self.may_extend() {
            self.extend(&methods)?;
        }
        self.weigh_slices()?;
        // Names stay with the clusters that they were given to, though more k may move the answer.
        if self.clusterings.iter().any(|it| it.is_renamed) {
            return Ok(());
        }
        self.name_answer()
    }

    fn may_extend(&self) -> bool {
        let settings = &self.study.settings;
        settings.ks.is_empty() && settings.finds_clusters()
    }

    fn group_count(&self) -> usize {
        let survey = self.survey.as_ref();
        survey.map_or(1, |survey| survey.groups.partition.k())
    }

    /// Looks for the groups, and scores them in one pass with these k.
    fn add_groups(&mut self, methods: &[Method], ks: &[usize]) -> Result<()> {
        let study = Arc::clone(&self.study);
        let partition = groups::find(&*study.geometry, study.settings.seed, self.progress)?;
        let mut ks = ks.to_vec();
        // The sweep is bound to reach their k. Unless someone is waiting for the groups, it can share their pass.
        if self.watcher.is_none() && self.may_extend() && partition.k() <= SWEEP_END {
            ks.extend(SWEEP_STEP + 1..=partition.k().next_multiple_of(SWEEP_STEP));
        }
        let mut fresh = self.find_all(methods, &ks)?;

        let mut agreement = None;
        if study.settings.is_auto() && (2..=study.max_k).contains(&partition.k()) {
            agreement = Some(self.try_at_their_k(&partition, &mut fresh)?);
        }
        if partition.k() > 1 && agreement != Some(Agreement::Same) {
            let grouping = Grouping::new(&*study.geometry, partition.clone());
            fresh.push(self.name_found(Method::Groups, grouping, &fresh));
        }
        let groups = NaturalGroups {
            partition,
            agreement,
        };
        self.survey = Some(Survey {
            groups: Arc::new(groups),
            end: SWEEP_STEP,
        });
        self.introduce(fresh, FIRST_SAMPLE)?;
        self.announce();
        Ok(())
    }

    /// Sets the sweep's method against the groups. Past the first k, it joins `fresh` if it agrees.
    fn try_at_their_k(
        &self,
        groups: &Partition,
        fresh: &mut Vec<Arc<NamedPartition>>,
    ) -> Result<Agreement> {
        let method = self.study.method();
        let choice = Choice::Found(method, groups.k());
        if let Some(known) = self.known(fresh).find(|it| it.choice == choice) {
            return Ok(Agreement::between(groups, known.partition()));
        }
        let grouping = self
            .study
            .cluster(method, &[groups.k()], self.progress)?
            .swap_remove(0);
        let agreement = Agreement::between(groups, &grouping.partition);
        if agreement == Agreement::Same {
            fresh.push(self.name_found(method, grouping, fresh));
        }
        Ok(agreement)
    }

    /// Takes the default sweep on. However many steps that takes, many rows get one exact pass for them all.
    fn extend(&mut self, methods: &[Method]) -> Result<()> {
        let exact_up_to = self.exact_up_to;
        self.exact_up_to = exact_up_to.min(STEERED_EXACTLY_UP_TO);
        let stepped = self.step_on(methods);
        self.exact_up_to = exact_up_to;
        stepped?;
        if self.study.geometry.len() > exact_up_to {
            return Ok(());
        }
        self.score(&self.having(|scores| !scores.is_exact()), None)
    }

    /// For all methods, while any of them promises more.
    fn step_on(&mut self, methods: &[Method]) -> Result<()> {
        let mut end = SWEEP_STEP;
        while end < self.study.max_k.min(SWEEP_END) {
            let mut next_end = end;
            for &method in methods {
                next_end = next_end.max(self.next_end(method, end)?);
            }
            if next_end == end {
                break;
            }
            let ks: Vec<usize> = (end + 1..=next_end).collect();
            if let Some(survey) = &mut self.survey {
                survey.end = survey.end.max(next_end);
            }
            self.add_all(methods, &ks)?;
            end = next_end;
        }
        Ok(())
    }

    /// How far to take a method that has reached `end`.
    fn next_end(&mut self, method: Method, end: usize) -> Result<usize> {
        let further = SWEEP_END.min(end + SWEEP_STEP);
        let group_count = self.group_count();
        if (end + 1..=SWEEP_END).contains(&group_count) {
            return Ok(further);
        }
        let mut swept = self.clusterings.clone();
        swept.retain(|it| it.method() == Some(method) && it.k() <= end);
        if swept.len() <= END_MARGIN {
            return Ok(end);
        }
        let best = ranking(&swept)[0];
        let has_peaked_at_groups = self.is_the_groups(&swept[best]) && swept[best].k() < end;
        if has_peaked_at_groups || !may_peak_later(&swept, best) {
            return Ok(end);
        }

        // The baseline keeps each column's own gaps, so it rises with groups that lie on a grid.
        if swept[best].gaps(&self.study) >= Some(groups::Gaps::Mostly) {
            return Ok(further);
        }
        Ok(match self.growing_excess(method, end)? {
            None => end,
            Some(excess) if excess > STRONG_EXCESS => further,
            Some(_) => (self.study.geometry.len() / FEW_ROWS).clamp(end, further),
        })
    }

    /// How far the score at `end` is above the baseline, if that is beyond chance and has grown.
    fn growing_excess(&mut self, method: Method, end: usize) -> Result<Option<f64>> {
        let ks = [end - END_MARGIN, end];
        self.measure_baselines(method, &ks)?;
        let [Some(before), Some(last)] = ks.map(|k| self.find(Choice::Found(method, k))) else {
            return Ok(None);
        };
        let (Some(earlier_excess), Some(baseline)) = (before.excess(), last.evidence.baseline)
        else {
            return Ok(None);
        };
        let by_chance = CHANCE_EXCESS.max(CHANCE_SPREADS * baseline.spread);
        Ok(last
            .excess()
            .filter(|&excess| excess > earlier_excess.max(by_chance)))
    }

    fn is_the_groups(&self, clustering: &Clustering) -> bool {
        let agreement = self.survey.as_ref().and_then(|it| it.groups.agreement);
        agreement == Some(Agreement::Same) && clustering.k() == self.group_count()
    }
}

fn may_peak_later(swept: &[Clustering], best: usize) -> bool {
    let last = swept.len() - 1;
    let best_is_near_end = last - best < END_MARGIN;
    let still_rising = swept[last].scores.mean > swept[last - END_MARGIN].scores.mean;
    best_is_near_end || still_rising
}
