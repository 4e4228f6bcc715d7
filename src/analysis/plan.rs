//! What the settings ask the sweep for.

use super::study::Study;
use crate::error::{Error, Result};
use crate::methods::groups::FEWEST_ROWS;
use crate::settings::{Method, Metric, Scale, Settings, name_of};

impl Settings {
    /// Gives the `auto` in a list of methods its meaning under the metric.
    pub(super) fn resolve_methods(&mut self, metric: Metric) {
        let usual = metric.usual_method();
        if !self.kmeans_is_auto || usual == Method::KMeans {
            return;
        }
        let mut methods = Vec::new();
        for &asked in &self.methods {
            let method = if asked == Method::KMeans {
                usual
            } else {
                asked
            };
            if !methods.contains(&method) {
                methods.push(method);
            }
        }
        self.methods = methods;
    }

    /// Whether the choice of clusterings is left to the program.
    pub fn is_auto(&self) -> bool {
        self.finds_clusters() && self.ks.is_empty() && self.methods.is_empty()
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

/// Refuses the options that cannot work under the metric, and names what can.
pub(super) fn check_metric(settings: &Settings, metric: Metric) -> Result<()> {
    let name = name_of(&metric);
    let under = match settings.metric {
        Some(_) => format!("--metric {name}"),
        None => format!("--metric {name}, which suits this table"),
    };
    if let Some(method) = settings.methods.iter().find(|it| !it.works_under(metric)) {
        let other = match method {
            Method::Ward => Method::Average,
            _ => Method::Medoids,
        };
        return Err(Error::Usage(format!(
            "--method {} needs means of rows, and there are none under {under}; use --method {}, or --metric euclidean",
            name_of(method),
            name_of(&other)
        )));
    }
    let is_fixed = matches!(metric, Metric::Haversine | Metric::Precomputed);
    let takes_logs = !settings.log.is_empty() && settings.log != ["none"];
    let option = if settings.pca.is_some() && (is_fixed || !metric.has_coordinates()) {
        "--pca"
    } else if is_fixed && !matches!(settings.scale, Scale::Auto | Scale::None) {
        "--scale"
    } else if is_fixed && takes_logs {
        "--log"
    } else if metric == Metric::Braycurtis && matches!(settings.scale, Scale::Zscore | Scale::Log) {
        return Err(Error::Usage(
            "--scale: z-scores can be negative, which Bray-Curtis does not take; use minmax, or --log".to_owned(),
        ));
    } else {
        return Ok(());
    };
    Err(Error::Usage(format!(
        "{option} has no meaning under {under}; leave it out, or use --metric euclidean"
    )))
}
