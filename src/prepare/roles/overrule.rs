//! What the settings make of the guesses.

use super::reason::{Reason, Strays};
use super::{Assignment, Role, has_feature};
use crate::error::{Error, Result};
use crate::prepare::names;
use crate::settings::{Metric, Settings};
use crate::table::Table;
use crate::words::quoted;

/// With no feature to go on, the least sure guesses give way first.
const LEAST_SURE_FIRST: [Role; 5] = [
    Role::Empty,
    Role::Date,
    Role::Category,
    Role::Id,
    Role::Constant,
];

/// Each step overrules those before it.
pub fn apply_settings(
    table: &Table,
    settings: &Settings,
    guesses: Vec<Assignment>,
) -> Result<Vec<Assignment>> {
    let chosen = table.find_columns("--columns", &settings.columns)?;
    let mut draft = DraftRoles {
        table,
        roles: guesses,
        barred: table.columns.iter().map(|column| column.attached).collect(),
    };
    draft.bar_earlier_results();
    for at in table.find_columns("--labels", &settings.labels)? {
        draft.bar(at, Role::Category.because(Reason::Labels));
    }
    if chosen.is_empty() {
        draft.switch_off_attached();
    } else {
        draft.use_only(&chosen, settings.metric)?;
    }
    for at in table.find_columns("--ignore", &settings.ignore)? {
        draft.barred[at] = true;
        draft.switch_off(at, Reason::SwitchedOff);
    }
    if chosen.is_empty() {
        draft.find_a_feature();
    }
    Ok(draft.roles)
}

struct DraftRoles<'a> {
    table: &'a Table,
    roles: Vec<Assignment>,
    /// The columns that are not features even as a last resort.
    barred: Vec<bool>,
}

impl DraftRoles<'_> {
    fn bar(&mut self, at: usize, assignment: Assignment) {
        self.roles[at] = assignment;
        self.barred[at] = true;
    }

    /// A column that is no feature keeps its role, which says more.
    fn switch_off(&mut self, at: usize, reason: Reason) {
        if self.roles[at].role == Role::Feature {
            self.roles[at] = Role::Ignored.because(reason);
        }
    }

    fn bar_earlier_results(&mut self) {
        let results = names::result_columns(self.table);
        for (at, column) in self.table.columns.iter().enumerate() {
            if results.contains(&column.name) {
                let is_score = column.name.starts_with("silhouette");
                let role = if is_score {
                    Role::Ignored
                } else {
                    Role::Category
                };
                self.bar(at, role.because(Reason::EarlierResult));
            }
        }
    }

    fn switch_off_attached(&mut self) {
        for (at, column) in self.table.columns.iter().enumerate() {
            if column.attached {
                self.switch_off(at, Reason::Attached);
            }
        }
    }

    fn use_only(&mut self, chosen: &[usize], metric: Option<Metric>) -> Result<()> {
        for at in 0..self.roles.len() {
            self.switch_off(at, Reason::NotChosen);
        }
        for &at in chosen {
            let column = &self.table.columns[at];
            if column.attached {
                return Err(unusable(
                    &column.name,
                    "is attached, and attached columns are never features",
                ));
            }
            let takes_levels = match metric {
                None => self.roles[at].role == Role::Category,
                Some(metric) => metric == Metric::Gower && column.tally.words > 0,
            };
            if column.tally.numbers == 0 && !takes_levels {
                let fault = match column.tally.words {
                    0 => "has no numeric cells",
                    _ => "has no numeric cells; --metric gower takes it as a category",
                };
                return Err(unusable(&column.name, fault));
            }
            self.roles[at] = Role::Feature.because(Reason::Chosen(Strays::of(self.table, at)));
        }
        Ok(())
    }

    fn find_a_feature(&mut self) {
        for doubted in LEAST_SURE_FIRST {
            if has_feature(&self.roles) {
                return;
            }
            for (at, assignment) in self.roles.iter_mut().enumerate() {
                let is_usable = !self.barred[at] && self.table.columns[at].tally.is_numeric();
                if assignment.role == doubted && is_usable {
                    let against = Box::new(assignment.reason.clone());
                    *assignment = Role::Feature.because(Reason::LastResort(against));
                }
            }
        }
    }
}

fn unusable(name: &str, fault: &str) -> Error {
    Error::Usage(format!("--columns: {} {fault}", quoted(name)))
}
