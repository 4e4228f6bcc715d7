//! What the settings ask the sweep for.

use super::study::Study;
use crate::methods::groups::FEWEST_ROWS;
use crate::settings::{Method, Metric, Settings};

impl Settings {
    /// Whether the choice of clusterings is left to the program.
    pub fn is_auto(&self) -> bool {
        self.ks.is_empty() && self.labels.is_empty() && self.methods.is_empty()
    }

    /// The methods that run at each k, as far as they are known before there is a study.
    pub fn swept_methods(&self) -> Vec<Method> {
        self.swept_under(self.metric.unwrap_or_default())
    }

    fn swept_under(&self, metric: Metric) -> Vec<Method> {
        if self.methods.is_empty() {
            return vec![self.method_under(metric)];
        }
        let mut methods = self.methods.clone();
        methods.retain(|&method| method != Method::Groups);
        methods
    }
}

impl Study {
    /// The sweep's method: the first of those that take a k.
    pub fn method(&self) -> Method {
        self.settings.method_under(self.metric)
    }

    /// The methods that run at each k.
    pub fn swept_methods(&self) -> Vec<Method> {
        self.settings.swept_under(self.metric)
    }

    /// Whether a report gives the baseline and stability.
    pub fn wants_evidence(&self) -> bool {
        let settings = &self.settings;
        let is_open_question = settings.ks.is_empty() && settings.labels.is_empty();
        settings.evidence.unwrap_or(is_open_question)
    }

    pub fn looks_for_groups(&self) -> bool {
        let has_enough_rows = self.geometry.len() >= FEWEST_ROWS;
        self.settings.methods.contains(&Method::Groups)
            || (self.settings.is_auto() && has_enough_rows)
    }
}
