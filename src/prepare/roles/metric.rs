//! Which metric applies, and what it makes of the columns.

use super::{Assignment, Reason, Role, flags, places};
use crate::error::Result;
use crate::prepare::given::Layout;
use crate::prepare::names::Words;
use crate::settings::{Metric, Settings};
use crate::table::Table;

/// In fewer rows a few words beside the numbers are more likely notes than the subject.
const FEWEST_ROWS: usize = 30;
/// With this many categories for each number, the categories are what the table is about.
const CATEGORIES_PER_NUMBER: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetricReason {
    Chosen,
    Usual,
    Square,
    Places,
    CategoryChosen {
        column: usize,
    },
    NoNumbers,
    MostlyCategories {
        categories: usize,
        numbers: usize,
    },
    /// Euclidean, though a search for clusters would have taken this one.
    GivenLabels {
        passed_over: Metric,
    },
}

/// The metric, and each column's part under it.
pub struct Cast {
    pub roles: Vec<Assignment>,
    pub metric: Metric,
    pub reason: MetricReason,
    /// The table columns that are features by their levels, ascending.
    pub categories: Vec<usize>,
    /// Under haversine, the table columns of latitude and longitude.
    pub place: Option<[usize; 2]>,
    pub layout: Option<Layout>,
}

impl Cast {
    /// `roles` are the guesses as the settings have overruled them, for a metric of numbers alone.
    pub fn new(
        table: &Table,
        settings: &Settings,
        guesses: &[Assignment],
        roles: Vec<Assignment>,
    ) -> Result<Self> {
        let columns = Columns {
            table,
            settings,
            guesses,
            roles: &roles,
            chosen: table.find_columns("--columns", &settings.columns)?,
            ignored: table.find_columns("--ignore", &settings.ignore)?,
        };
        let layout = match settings.metric {
            Some(Metric::Precomputed) => Some(Layout::of(table, &columns.of_distances())?),
            None => Layout::recognise(table, &columns.of_distances()),
            Some(_) => None,
        };
        let (metric, reason) = match settings.metric {
            Some(metric) => (metric, MetricReason::Chosen),
            None if layout.is_some() => (Metric::Precomputed, MetricReason::Square),
            None => columns.suggest(),
        };
        let categories = match metric {
            Metric::Gower => columns.categories(),
            _ => Vec::new(),
        };
        let place = match metric {
            Metric::Haversine => Some(places::find(table, &columns.features())?),
            _ => None,
        };
        let mut cast = Self {
            roles,
            metric,
            reason,
            categories,
            place,
            layout,
        };
        cast.settle_roles(guesses);
        Ok(cast)
    }

    fn settle_roles(&mut self, guesses: &[Assignment]) {
        if let Some(layout) = &self.layout {
            use_only(&mut self.roles, &layout.columns(), &Reason::Distances);
        }
        if let Some(place) = self.place {
            use_only(&mut self.roles, &place, &Reason::Degrees);
        }
        if self.categories.is_empty() {
            return;
        }
        for (assignment, guess) in self.roles.iter_mut().zip(guesses) {
            if matches!(assignment.reason, Reason::LastResort(_)) {
                assignment.clone_from(guess);
            }
        }
        for &at in &self.categories {
            self.roles[at] = Role::Feature.because(Reason::Levels);
        }
    }
}

fn use_only(roles: &mut [Assignment], columns: &[usize], reason: &Reason) {
    for assignment in roles.iter_mut() {
        if assignment.role == Role::Feature {
            *assignment = Role::Ignored.because(Reason::NotInMetric);
        }
    }
    for &at in columns {
        roles[at] = Role::Feature.because(reason.clone());
    }
}

struct Columns<'a> {
    table: &'a Table,
    settings: &'a Settings,
    guesses: &'a [Assignment],
    roles: &'a [Assignment],
    chosen: Vec<usize>,
    ignored: Vec<usize>,
}

impl Columns<'_> {
    /// Those that the settings leave free to be features, in the order of `--columns`.
    fn open(&self) -> Vec<usize> {
        let mut open = self.chosen.clone();
        if open.is_empty() {
            open.extend(0..self.table.numbers.ncols());
        }
        open.retain(|&at| {
            let is_result = matches!(
                self.roles[at].reason,
                Reason::Labels | Reason::EarlierResult
            );
            !is_result && !self.ignored.contains(&at)
        });
        open
    }

    fn features(&self) -> Vec<usize> {
        let mut features = self.open();
        features.retain(|&at| self.roles[at].role == Role::Feature);
        features
    }

    /// The columns that could be a matrix's, ascending.
    fn of_distances(&self) -> Vec<usize> {
        let mut columns = self.open();
        columns.sort_unstable();
        columns.retain(|&at| {
            let tally = self.table.columns[at].tally;
            let holds_vectors = self.guesses[at].reason == Reason::Unpacked;
            (tally.words == 0 || tally.is_numeric()) && !holds_vectors
        });
        // A column of a matrix may be named like anything, so names count only while there are too many.
        if columns.len() > self.table.rows() {
            columns.retain(|&at| !matches!(self.guesses[at].role, Role::Id | Role::Category));
        }
        columns
    }

    /// Those that Gower's distance takes by their levels, ascending.
    fn categories(&self) -> Vec<usize> {
        let mut categories = self.open();
        categories.retain(|&at| self.is_category(at));
        categories.sort_unstable();
        categories
    }

    fn is_category(&self, at: usize) -> bool {
        let column = &self.table.columns[at];
        let tally = column.tally;
        let is_chosen = !self.chosen.is_empty();
        if self.guesses[at].role != Role::Category {
            let is_in_use = is_chosen || self.guesses[at].role == Role::Feature;
            return (is_chosen && tally.numbers == 0)
                || (is_in_use && flags::is_flag(self.table, at));
        }
        let is_mostly_missing = 2 * tally.with_level() < self.table.rows();
        let is_id = Words::of(&column.name).names_an_identity();
        let is_unfit = self.is_like_labels(at) || is_id || is_mostly_missing;
        !column.is_spoiled() && (is_chosen || !is_unfit)
    }

    fn is_like_labels(&self, at: usize) -> bool {
        self.guesses[at].reason == Reason::NumbersBlocks
            || Words::of(&self.table.columns[at].name).names_a_class()
    }

    /// Whether a category speaks for Gower's distance, as against doing as well as a number.
    fn needs_levels(&self, at: usize) -> bool {
        if !self.table.columns[at].tally.is_numeric() {
            true
        } else if self.guesses[at].role == Role::Category {
            !self.is_like_labels(at)
        } else {
            flags::are_categories(self.settings)
        }
    }

    fn suggest(&self) -> (Metric, MetricReason) {
        let mut categories = self.categories();
        categories.retain(|&at| self.needs_levels(at));
        let mut numbers = self.features();
        numbers.retain(|at| categories.binary_search(at).is_err());
        let has_numbers = numbers
            .iter()
            .any(|&at| !matches!(self.roles[at].reason, Reason::LastResort(_)));
        // One category would only give back its own levels, so a doubted number is the better bet.
        let can_stand_alone = categories.len() > 1 || numbers.is_empty();
        if let Some(&column) = categories.first() {
            if !self.chosen.is_empty() {
                return (Metric::Gower, MetricReason::CategoryChosen { column });
            }
            if !has_numbers && can_stand_alone {
                return (Metric::Gower, MetricReason::NoNumbers);
            }
        }

        let outnumber = categories.len() >= CATEGORIES_PER_NUMBER * numbers.len().max(1);
        let (metric, reason) = if places::are_all(self.table, &numbers) {
            (Metric::Haversine, MetricReason::Places)
        } else if outnumber && self.table.rows() >= FEWEST_ROWS {
            let reason = MetricReason::MostlyCategories {
                categories: categories.len(),
                numbers: numbers.len(),
            };
            (Metric::Gower, reason)
        } else {
            return (Metric::Euclidean, MetricReason::Usual);
        };
        if self.settings.finds_clusters() {
            (metric, reason)
        } else {
            let passed_over = metric;
            (Metric::Euclidean, MetricReason::GivenLabels { passed_over })
        }
    }
}
