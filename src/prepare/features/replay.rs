//! Taking a fitted preparation from one table's features to another's.

use std::collections::HashMap;

use ndarray::{ArcArray2, Array2, Axis, aview1};

use super::Features;
use crate::error::{Result, refuse};
use crate::prepare::codes::Code;
use crate::prepare::fitted::{FittedColumn, FittedPreparation};
use crate::prepare::levels::Levels;
use crate::prepare::losses::Loss;
use crate::prepare::roles::{self, Cast, MetricReason, Role};
use crate::prepare::spread::{Spread, check_range};
use crate::prepare::steps::Step;
use crate::prepare::{Preparation, gaps};
use crate::settings::{Metric, Missing, Settings};
use crate::table::Table;
use crate::words::{list, quoted};

/// How many missing columns an error names before it only counts the rest.
const MOST_NAMED: usize = 5;

impl Features {
    /// The points as their geometry was given them.
    pub fn prepared_rows(&self) -> ArcArray2<f64> {
        let mut matrix = self.filled.clone().unwrap_or_else(|| self.gather());
        for step in self
            .preparation
            .steps
            .iter()
            .filter(|it| !it.is_about_gaps())
        {
            step.apply(&mut matrix);
        }
        matrix
    }

    /// What other rows need to be prepared as these were.
    pub fn fitted(&self, table: &Table) -> Result<FittedPreparation> {
        let mut columns = Vec::new();
        let mut levels = self.levels.iter().cloned();
        for (feature, fill) in self.fills().into_iter().enumerate() {
            let column = self.columns[feature];
            let name = table.columns[column].name.clone();
            let is_category = self.is_category(feature);
            if is_category && matches!(roles::guessed(table, column), Role::Id | Role::Text) {
                let name = quoted(&name);
                refuse!(
                    "a model holds no ids or text, and the feature {name} is one; leave it out"
                );
            }
            columns.push(FittedColumn {
                name,
                levels: if is_category { levels.next() } else { None },
                missing_codes: self.codes_in(column),
                fill,
            });
        }
        let steps = &self.preparation.steps;
        Ok(FittedPreparation {
            columns,
            donors: steps.iter().find_map(|step| match step {
                Step::Borrow(donors) => Some(donors.clone()),
                _ => None,
            }),
            steps: steps.iter().filter(|it| it.is_scaling()).cloned().collect(),
            components: self.preparation.components().cloned(),
            longitude_first: steps.contains(&Step::Reverse),
        })
    }

    /// Later rows may have gaps where these had none, so every feature gets a value.
    fn fills(&self) -> Vec<f64> {
        for step in &self.preparation.steps {
            if let Step::Fill(fills) = step {
                return fills.clone();
            }
        }
        let matrix = self.filled.clone().unwrap_or_else(|| self.gather());
        Step::middles(&matrix, &self.categories)
    }
}

/// A fitted preparation, and where its columns are in one table.
pub struct Replay<'a> {
    fitted: &'a FittedPreparation,
    table: &'a Table,
    metric: Metric,
    /// The table column of each fitted column.
    pub columns: Vec<usize>,
}

impl<'a> Replay<'a> {
    pub fn new(fitted: &'a FittedPreparation, table: &'a Table, metric: Metric) -> Result<Self> {
        let own = table.columns.iter().take(table.numbers.ncols());
        let places: HashMap<&str, usize> = own.map(|it| it.name.as_str()).zip(0..).collect();
        let mut columns = Vec::new();
        let mut absent = Vec::new();
        for wanted in &fitted.columns {
            match places.get(wanted.name.as_str()) {
                Some(&column) => columns.push(column),
                None => absent.push(quoted(&wanted.name)),
            }
        }
        if !absent.is_empty() {
            let noun = if absent.len() == 1 {
                "column"
            } else {
                "columns"
            };
            let advice = if table.could_have_header() {
                "; if its first row is a header, pass --header yes"
            } else {
                ""
            };
            let absent = list(absent, MOST_NAMED);
            refuse!("{} lacks the model's {noun} {absent}{advice}", table.name);
        }
        for (wanted, &column) in fitted.columns.iter().zip(&columns) {
            let tally = table.columns[column].tally;
            let takes_words = matches!(wanted.levels, Some(Levels::Words(_)));
            if !takes_words && tally.words > tally.numbers {
                let name = quoted(&wanted.name);
                refuse!("{name} holds mostly words, and the model has numbers there");
            }
        }
        Ok(Self {
            fitted,
            table,
            metric,
            columns,
        })
    }

    /// The features, which keep the table's order, and their matrix: filled and scaled.
    pub fn select(&self, settings: &Settings) -> Result<(Features, ArcArray2<f64>)> {
        let table = self.table;
        let mut features = Features::of_cast(table, settings, &self.cast()?)?;
        let unseen = self.encode(&mut features);
        let missing = match settings.missing {
            Missing::Drop => Missing::Drop,
            _ => self.fitted.remedy(),
        };
        features.settle_gaps(
            table,
            &Settings {
                missing,
                ..Settings::default()
            },
        );
        features.note_codes(table);
        features.losses.extend(unseen);
        features.note_exclusions();
        features.list_points()?;

        let mut matrix = self.in_fitted_order(features.gather());
        if features.rows_filled > 0 {
            self.fitted.fill(&mut matrix);
        }
        let unscaled = self.in_table_order(matrix.clone());
        features.spreads = Spread::of_columns(unscaled.view());
        let name = |feature: usize| quoted(&table.columns[features.columns[feature]].name);
        check_range(&features.spreads, name)?;
        if self.fitted.steps.is_empty() {
            features.filled = (features.rows_filled > 0).then(|| unscaled.clone());
            return Ok((features, unscaled));
        }
        let filled = (features.rows_filled > 0).then_some(unscaled);
        let matrix = self.in_table_order(self.scale(matrix));
        check_range(&Spread::of_columns(matrix.view()), name)?;
        features.filled = filled;
        Ok((features, matrix))
    }

    fn scale(&self, mut matrix: ArcArray2<f64>) -> ArcArray2<f64> {
        // Under Bray-Curtis, min-max scaling must not make a negative amount of a new low.
        let has_floor = self.metric == Metric::Braycurtis && matrix.iter().all(|&it| it >= 0.0);
        for step in &self.fitted.steps {
            step.apply(&mut matrix);
        }
        if has_floor {
            matrix.mapv_inplace(|value| value.max(0.0));
        }
        matrix
    }

    /// Replaces the features with the fitted components, if there are any.
    pub fn project(&self, preparation: &mut Preparation, matrix: &mut ArcArray2<f64>) {
        if let Some(components) = &self.fitted.components {
            *matrix = self.in_fitted_order(matrix.clone());
            preparation.take(Step::Project(components.clone()), matrix);
        }
    }

    /// Fully prepared rows, with their values in the order that the fitted rows had.
    pub fn as_fitted(&self, matrix: ArcArray2<f64>) -> ArcArray2<f64> {
        if self.fitted.components.is_some() || self.metric == Metric::Haversine {
            return matrix;
        }
        self.in_fitted_order(matrix)
    }

    fn cast(&self) -> Result<Cast> {
        let is_place = self.metric == Metric::Haversine;
        let latitude = usize::from(self.fitted.longitude_first);
        Ok(Cast {
            roles: roles::for_model(self.table, &self.columns)?,
            metric: self.metric,
            reason: MetricReason::Chosen,
            categories: Vec::new(),
            place: is_place.then(|| [self.columns[latitude], self.columns[1 - latitude]]),
            layout: None,
        })
    }

    /// Codes the categories and finds the codes for missing. The loss is the levels that are new.
    fn encode(&self, features: &mut Features) -> Option<Loss> {
        let mut unseen = Vec::new();
        for (feature, at) in self.by_table_order().into_iter().enumerate() {
            let column = self.columns[at];
            let fitted = &self.fitted.columns[at];
            for &value in &fitted.missing_codes {
                features
                    .codes
                    .extend(Code::count(self.table, column, value));
            }
            let Some(levels) = &fitted.levels else {
                continue;
            };
            let codes = levels.encode(self.table, column);
            let new_code = levels.count() as f64;
            unseen.push((column, codes.iter().filter(|&&it| it == new_code).count()));
            features.numbers.column_mut(column).assign(&aview1(&codes));
            features.categories.push(feature);
            features.levels.push(levels.clone());
        }
        let cells = gaps::by_feature(self.table, unseen.into_iter());
        (!cells.is_empty()).then_some(Loss::Unseen { cells })
    }

    /// For each feature, its place among the fitted columns.
    fn by_table_order(&self) -> Vec<usize> {
        ascending_order(&self.columns)
    }

    fn in_table_order(&self, matrix: ArcArray2<f64>) -> ArcArray2<f64> {
        rearranged(matrix, &self.by_table_order())
    }

    fn in_fitted_order(&self, matrix: ArcArray2<f64>) -> ArcArray2<f64> {
        rearranged(matrix, &ascending_order(&self.by_table_order()))
    }
}

fn ascending_order(values: &[usize]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by_key(|&at| values[at]);
    order
}

/// With these of its columns, in this order.
fn rearranged(matrix: ArcArray2<f64>, order: &[usize]) -> ArcArray2<f64> {
    if order.is_sorted() {
        return matrix;
    }
    let value = |(row, at): (usize, usize)| matrix[[row, order[at]]];
    Array2::from_shape_fn((matrix.len_of(Axis(0)), order.len()), value).into_shared()
}
