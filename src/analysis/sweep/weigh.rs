//! Measuring how far the scores can be trusted.

use std::sync::Arc;

use super::Sweep;
use crate::analysis::answer::{self, Basis};
use crate::analysis::clustering::{Choice, Evidence};
use crate::analysis::evidence;
use crate::error::Result;
use crate::settings::Method;

/// Noise seldom makes up a larger shortfall, so it is not measured for a k that has one.
const WIDEST_TIE: f64 = 0.06;

impl Sweep<'_> {
    /// Works out every clustering's baseline, and the stability of the one chosen.
    pub fn add_evidence(&mut self, choice: Choice) -> Result<()> {
        let mut methods: Vec<Method> = self
            .clusterings
            .iter()
            .filter_map(|it| it.method())
            .collect();
        methods.dedup();
        methods.retain(|&method| method != Method::Groups);
        for method in methods {
            self.measure_baselines(method, &self.ks_of(method))?;
        }
        for clustering in &mut self.clusterings {
            Arc::make_mut(&mut clustering.evidence).shows_baseline = true;
        }
        self.announce();

        if let Choice::Found(method, _) = choice
            && let Some(chosen) = self.find(choice)
            && chosen.stability().is_none()
        {
            let stability =
                evidence::stability(&self.study, method, chosen.partition(), self.progress)?;
            self.note(choice, |evidence| {
                evidence.stability = Some(Arc::from(stability))
            });
            self.announce();
        }
        Ok(())
    }

    /// Where there are no groups, measures all that the choice among slices rests on.
    pub(super) fn weigh_slices(&mut self) -> Result<()> {
        let Some(survey) = self.survey.clone() else {
            return Ok(());
        };
        if matches!(
            self.outcome().verdict.basis,
            Basis::Score | Basis::Groups(_)
        ) {
            return Ok(());
        }
        let method = self.study.method();
        let candidates = answer::candidates(&self.clusterings, &survey, method);
        let top = self.clusterings[candidates[0]].clone();
        if answer::may_drift(&self.study, &top, survey.end) {
            self.measure_baselines(method, &self.ks_of(method))?;
        }

        let mut close = Vec::new();
        for at in candidates {
            let candidate = &self.clusterings[at];
            if top.scores.mean - candidate.scores.mean <= WIDEST_TIE {
                close.push(candidate.k());
            }
        }
        close.sort_unstable();
        if close.len() > 1 && top.evidence.noise.is_none() {
            let noises = evidence::curve_noise(&self.study, method, &close, self.progress)?;
            for (k, noise) in close.into_iter().zip(noises) {
                self.note(Choice::Found(method, k), |evidence| {
                    evidence.noise = Some(noise)
                });
            }
        }
        self.announce();
        Ok(())
    }

    /// For those of these k that have none yet.
    pub(super) fn measure_baselines(&mut self, method: Method, ks: &[usize]) -> Result<()> {
        let mut ks = ks.to_vec();
        ks.retain(|&k| {
            self.find(Choice::Found(method, k))
                .is_some_and(|it| it.evidence.baseline.is_none())
        });
        if ks.is_empty() {
            return Ok(());
        }
        let baselines = evidence::baseline(&self.study, method, &ks, self.progress)?;
        for (k, baseline) in ks.into_iter().zip(baselines) {
            self.note(Choice::Found(method, k), |evidence| {
                evidence.baseline = baseline
            });
        }
        Ok(())
    }

    fn ks_of(&self, method: Method) -> Vec<usize> {
        let found = self
            .clusterings
            .iter()
            .filter(|it| it.method() == Some(method));
        found.map(|it| it.k()).collect()
    }

    fn note(&mut self, choice: Choice, change: impl FnOnce(&mut Evidence)) {
        if let Some(clustering) = self.clusterings.iter_mut().find(|it| it.choice == choice) {
            change(Arc::make_mut(&mut clustering.evidence));
        }
    }
}
