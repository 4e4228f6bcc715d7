//! What each column is for, and why: first guessed from the table, then overruled by the settings.

mod dates;
mod flags;
mod guess;
mod metric;
mod overrule;
mod places;
mod reason;

use crate::error::{Result, refuse};
use crate::settings::{Metric, Settings};
use crate::table::Table;
use crate::words::{list, quoted};
pub use guess::counts_rows;
pub use metric::{Cast, MetricReason};
pub use reason::Reason;
use reason::Strays;

/// How many columns an error names before it only counts the rest.
const MOST_NAMED: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Feature,
    Id,
    Date,
    Category,
    Text,
    Constant,
    Empty,
    Ignored,
}

impl Role {
    fn because(self, reason: Reason) -> Assignment {
        Assignment { role: self, reason }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Feature => "feature",
            Self::Id => "id",
            Self::Date => "date",
            Self::Category => "category",
            Self::Text => "text",
            Self::Constant => "constant",
            Self::Empty => "empty",
            Self::Ignored => "ignored",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub role: Role,
    pub reason: Reason,
}

/// The guesses, overruled by the settings. At least one column is a feature.
pub fn assign_roles(table: &Table, settings: &Settings) -> Result<Vec<Assignment>> {
    Ok(cast(table, settings)?.roles)
}

/// The same, with the metric that they are for.
pub fn cast(table: &Table, settings: &Settings) -> Result<Cast> {
    let guesses: Vec<Assignment> = (0..table.columns.len())
        .map(|at| guess::guess(table, at, settings.metric.unwrap_or_default()))
        .collect();
    let mut roles = overrule::apply_settings(table, settings, guesses.clone())?;
    flags::set_aside(table, settings, &mut roles);
    let cast = Cast::new(table, settings, &guesses, roles)?;
    if !has_feature(&cast.roles) {
        let reasons = std::iter::zip(&table.columns, &cast.roles).map(|(column, assignment)| {
            format!("{} ({})", quoted(&column.name), assignment.reason)
        });
        refuse!(
            "{} has no numeric column to use; read as {}, it has {}",
            table.name,
            table.format,
            list(reasons, MOST_NAMED)
        );
    }
    Ok(cast)
}

/// What a column would be taken for, whatever the settings.
pub fn guessed(table: &Table, at: usize) -> Role {
    guess::guess(table, at, Metric::default()).role
}

/// The roles where a model has made these columns the features.
pub fn for_model(table: &Table, features: &[usize]) -> Result<Vec<Assignment>> {
    let all = 0..table.columns.len();
    let guesses = all.map(|at| guess::guess(table, at, Metric::default()));
    let mut roles = overrule::apply_settings(table, &Settings::default(), guesses.collect())?;
    for assignment in roles.iter_mut().filter(|it| it.role == Role::Feature) {
        *assignment = Role::Ignored.because(Reason::NotInModel);
    }
    for &at in features {
        let strays = Strays::of(table, at).filter(|_| table.columns[at].tally.is_numeric());
        roles[at] = Role::Feature.because(Reason::InModel(strays));
    }
    for (at, assignment) in roles.iter_mut().enumerate() {
        if assignment.reason == Reason::NotInModel && flags::is_flag(table, at) {
            assignment.role = Role::Category;
        }
    }
    Ok(roles)
}

fn has_feature(roles: &[Assignment]) -> bool {
    roles
        .iter()
        .any(|assignment| assignment.role == Role::Feature)
}
