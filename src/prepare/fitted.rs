//! A preparation apart from the table that it was fitted on, as a model keeps it.

use ndarray::ArcArray2;
use serde::{Deserialize, Serialize};

use super::components::Components;
use super::donors::Donors;
use super::levels::Levels;
use super::steps::Step;
use crate::settings::{Metric, Missing};
use crate::words::quoted;

/// Its parts apply in the order of their fields. The metric's own steps follow, and need no fitting.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FittedPreparation {
    /// In the order in which every other part has them.
    pub columns: Vec<FittedColumn>,
    /// The rows that gaps are filled from, where the nearest rows filled any.
    pub(super) donors: Option<Donors>,
    /// Logs and scaling.
    pub(super) steps: Vec<Step>,
    pub(super) components: Option<Components>,
    /// Under haversine, whether the first column is the longitude.
    pub(super) longitude_first: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FittedColumn {
    pub name: String,
    /// Those of a category.
    pub(super) levels: Option<Levels>,
    /// The numbers that stand for a missing value.
    pub(super) missing_codes: Vec<f64>,
    /// For a gap that no donor fills: the median, or the code of the commonest level.
    pub(super) fill: f64,
}

impl FittedPreparation {
    pub fn holds_rows(&self) -> bool {
        self.donors.is_some()
    }

    /// How many values a prepared row has.
    pub fn dims(&self) -> usize {
        let components = self.components.as_ref();
        components.map_or(self.columns.len(), Components::count)
    }

    /// The places of the columns that are categories.
    pub fn categories(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.columns.len()).collect();
        places.retain(|&at| self.columns[at].levels.is_some());
        places
    }

    /// The places of the columns that are put on a log scale one by one.
    pub fn logged(&self) -> Vec<usize> {
        let mut places = Vec::new();
        for step in &self.steps {
            if let Step::Log(units) = step {
                places.extend((0..units.len()).filter(|&at| units[at].is_some()));
            }
        }
        places
    }

    /// How gaps are filled.
    pub fn remedy(&self) -> Missing {
        match self.donors {
            Some(_) => Missing::Nearest,
            None => Missing::Median,
        }
    }

    pub(super) fn fill(&self, matrix: &mut ArcArray2<f64>) {
        let codes = self.columns.iter().map(|it| it.missing_codes.clone());
        Step::Blank(codes.collect()).apply(matrix);
        if let Some(donors) = &self.donors {
            Step::Borrow(donors.clone()).apply(matrix);
        }
        Step::Fill(self.columns.iter().map(|it| it.fill).collect()).apply(matrix);
    }

    /// Whether the parts agree with each other, as those from a file may not.
    pub fn check(&self, metric: Metric) -> Result<(), String> {
        let width = self.columns.len();
        if width == 0 || (metric == Metric::Haversine && width != 2) {
            return Err("its columns do not suit its metric".to_owned());
        }
        let mut names = std::collections::HashSet::new();
        for (at, column) in self.columns.iter().enumerate() {
            let name = quoted(&column.name);
            if !names.insert(&column.name) {
                return Err(format!("it has two columns called {name}"));
            }
            if !self.has_sound_levels(at, metric) {
                return Err(format!("the levels of {name} do not fit the rest"));
            }
        }
        let categories = self.categories();
        if !self.steps.iter().all(|it| it.suits(width, &categories)) {
            return Err("its scaling does not fit its columns".to_owned());
        }
        if self.donors.as_ref().is_some_and(|it| it.width() != width) {
            return Err("its donors do not fit its columns".to_owned());
        }
        let takes_components = metric.has_coordinates() && metric != Metric::Haversine;
        if let Some(components) = &self.components
            && (components.width() != width || !takes_components)
        {
            return Err("its components do not fit its columns".to_owned());
        }
        Ok(())
    }

    fn has_sound_levels(&self, at: usize, metric: Metric) -> bool {
        let column = &self.columns[at];
        let Some(levels) = &column.levels else {
            return true;
        };
        let is_code = |code: f64| (0.0..=levels.count() as f64).contains(&code);
        let mut lent = self.donors.iter().flat_map(|donors| donors.values_of(at));
        metric == Metric::Gower && is_code(column.fill) && lent.all(is_code)
    }
}
