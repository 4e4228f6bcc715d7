//! Which columns and rows are used.

mod replay;

use ndarray::{ArcArray2, Array2, Axis};
use rayon::prelude::*;

use super::codes::{self, Code};
use super::domain::check_domain;
use super::donors::Donors;
use super::gaps::{self, Census};
use super::given::Layout;
use super::levels::Levels;
use super::losses::{LeftOut, Loss};
use super::roles::{self, Assignment, Cast, MetricReason, Role};
use super::spread::Spread;
use super::steps::{Preparation, Step};
use crate::error::{Result, refuse};
use crate::partition::Partition;
use crate::settings::{Metric, Missing, Settings};
use crate::table::Table;
use crate::words::{count, quoted};
pub use replay::Replay;

/// What DBSCAN and its kin call a row that is in no cluster.
const NOISE_LABEL: &str = "-1";

/// The used rows are called points, to tell their numbering from the table's.
pub struct Features {
    /// One for each of the table's columns.
    pub roles: Vec<Assignment>,
    /// The one that the roles were given for.
    pub metric: Metric,
    pub metric_reason: MetricReason,
    /// The column that best names or describes a row.
    pub caption: Option<usize>,
    /// The table column of each feature.
    pub columns: Vec<usize>,
    /// The features that are categories, ascending.
    pub categories: Vec<usize>,
    /// One for each of `categories`.
    pub levels: Vec<Levels>,
    /// Under haversine, the table columns of latitude and longitude.
    pub place: Option<[usize; 2]>,
    /// The label that means noise.
    pub noise_label: String,
    /// The table row of each point.
    pub rows: Vec<u32>,
    /// Each feature in the file's own units.
    pub spreads: Vec<Spread>,
    pub losses: Vec<Loss>,
    /// The numbers that were taken as missing, in the order of their columns.
    pub codes: Vec<Code>,
    /// Never [`Missing::Auto`].
    pub missing: Missing,
    /// How many points had a gap filled.
    pub rows_filled: usize,
    pub preparation: Preparation,
    /// The table's numbers, with codes in the columns of categories.
    numbers: ArcArray2<f64>,
    /// One for each of the table's rows.
    fates: Vec<Option<LeftOut>>,
    /// The points in the file's own units, if filled gaps make them differ from the table.
    filled: Option<ArcArray2<f64>>,
    /// Clusters take two rows to find, and a model can place one.
    fewest_rows: usize,
}

impl Features {
    /// The features, and their unscaled matrix without gaps.
    pub fn select(table: &Table, settings: &Settings) -> Result<(Self, ArcArray2<f64>)> {
        let cast = roles::cast(table, settings)?;
        let mut features = Self::of_cast(table, settings, &cast)?;
        features.encode(table, &cast.categories);
        // A gap among given distances is a fault, and 999 a distance like any other.
        if cast.layout.is_none() {
            features.find_codes(table, settings);
            features.settle_gaps(table, settings);
            features.note_codes(table);
        }
        features.note_exclusions();
        features.list_points()?;

        if let Some(layout) = cast.layout {
            let matrix = features.gather_distances(table, &layout)?;
            return Ok((features, matrix));
        }
        let mut matrix = features.gather();
        features.fill(&mut matrix, settings.seed);
        features.spreads = Spread::of_columns(matrix.view());
        Ok((features, matrix))
    }

    /// With no points yet.
    fn of_cast(table: &Table, settings: &Settings, cast: &Cast) -> Result<Self> {
        let roles = cast.roles.clone();
        let noise_label = settings.noise_label.as_deref().unwrap_or(NOISE_LABEL);
        Ok(Self {
            metric: cast.metric,
            metric_reason: cast.reason,
            levels: Vec::new(),
            place: cast.place,
            noise_label: noise_label.trim().to_owned(),
            numbers: table.numbers.clone(),
            caption: caption_column(table, &roles),
            columns: (0..roles.len())
                .filter(|&column| roles[column].role == Role::Feature)
                .collect(),
            roles,
            categories: Vec::new(),
            rows: Vec::new(),
            spreads: Vec::new(),
            losses: Vec::new(),
            codes: Vec::new(),
            missing: Missing::Drop,
            rows_filled: 0,
            preparation: Preparation::default(),
            fates: exclusions(table, &settings.exclude)?,
            filled: None,
            fewest_rows: if settings.model.is_some() { 1 } else { 2 },
        })
    }

    fn note_exclusions(&mut self) {
        let is_excluded = |&&fate: &&Option<LeftOut>| fate == Some(LeftOut::Excluded);
        let rows = self.fates.iter().filter(is_excluded).count();
        if rows > 0 {
            self.losses.push(Loss::Excluded { rows });
        }
    }

    /// Whether a feature's values are the codes of levels, and not amounts.
    pub fn is_category(&self, feature: usize) -> bool {
        self.categories.binary_search(&feature).is_ok()
    }

    /// Fits the levels of these table columns, and puts their codes among the numbers.
    fn encode(&mut self, table: &Table, categories: &[usize]) {
        let fit = |&column: &usize| {
            let levels = Levels::of(table, column);
            let codes = levels.encode(table, column);
            (levels, codes)
        };
        let fitted: Vec<(Levels, Vec<f64>)> = categories.par_iter().map(fit).collect();
        for (&column, (levels, codes)) in categories.iter().zip(fitted) {
            self.numbers
                .column_mut(column)
                .assign(&ndarray::aview1(&codes));
            self.categories.extend(self.columns.binary_search(&column));
            self.levels.push(levels);
        }
        self.preparation.categories.clone_from(&self.categories);
    }

    fn find_codes(&mut self, table: &Table, settings: &Settings) {
        if !settings.finds_clusters() || table.na.are_literal {
            return;
        }
        for (feature, &column) in self.columns.iter().enumerate() {
            if !self.is_category(feature) {
                self.codes.extend(codes::find(table, column));
            }
        }
    }

    fn gather_distances(&mut self, table: &Table, layout: &Layout) -> Result<ArcArray2<f64>> {
        let matrix = layout.gather(table, &self.rows)?;
        // A column of distances describes no cluster, so each gets the spread of them all.
        let cells = matrix.view().into_shape_with_order((matrix.len(), 1));
        let whole = cells.map(Spread::of_columns).unwrap_or_default();
        self.spreads = whole.repeat(self.columns.len());
        Ok(matrix.into_shared())
    }

    fn census(&self, table: &Table) -> Census {
        Census::take(
            table,
            self.numbers.view(),
            &self.columns,
            &self.codes,
            &self.fates,
        )
    }

    /// Decides what is done about gaps, and leaves out the rows that will not be filled.
    fn settle_gaps(&mut self, table: &Table, settings: &Settings) {
        let mut census = self.census(table);
        self.missing = census.remedy(settings);
        if census.incomplete.is_empty() {
            return;
        }
        if self.missing == Missing::Drop {
            self.leave_out(&census.incomplete);
            self.losses.push(Loss::Dropped {
                rows: census.incomplete.len(),
                gaps: census.gaps,
            });
            return;
        }

        let spared = (settings.missing == Missing::Auto).then(|| census.incomplete_share());
        let sparse = census.sparse.len();
        if sparse > 0 {
            self.leave_out(&census.sparse);
            census = self.census(table);
        }
        self.rows_filled = census.incomplete.len();
        let gaps = census.gaps;
        if !gaps.is_empty() {
            self.losses.push(match self.missing {
                Missing::Median => Loss::Filled { gaps },
                _ => Loss::Borrowed { gaps, spared },
            });
        }
        if sparse > 0 {
            self.losses.push(Loss::Sparse { rows: sparse });
        }
    }

    fn leave_out(&mut self, rows: &[usize]) {
        for &row in rows {
            self.fates[row] = Some(LeftOut::Missing);
        }
    }

    fn note_codes(&mut self, table: &Table) {
        if self.codes.is_empty() {
            return;
        }
        let counts = self
            .columns
            .iter()
            .map(|&column| (column, self.coded_cells(column)));
        self.losses.push(Loss::Coded {
            codes: self.code_values(),
            gaps: gaps::by_feature(table, counts),
        });
    }

    /// How many cells of a table column hold a code for missing.
    pub fn coded_cells(&self, column: usize) -> usize {
        let own = Code::in_column(&self.codes, column).iter();
        own.map(|code| code.cells).sum()
    }

    /// The numbers that stand for missing in a table column.
    pub fn codes_in(&self, column: usize) -> Vec<f64> {
        gaps::values_in(&self.codes, column)
    }

    /// Ascending, and without repeats.
    pub fn code_values(&self) -> Vec<f64> {
        let mut values: Vec<f64> = self.codes.iter().map(|code| code.value).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    }

    /// Whether any row was left out or filled for a gap.
    pub fn had_gaps(&self) -> bool {
        self.rows_filled > 0 || self.fates.contains(&Some(LeftOut::Missing))
    }

    fn fill(&mut self, matrix: &mut ArcArray2<f64>, seed: u64) {
        if !self.codes.is_empty() {
            let columns = self.columns.iter();
            let codes = columns.map(|&column| self.codes_in(column));
            self.preparation.take(Step::Blank(codes.collect()), matrix);
        }
        if self.rows_filled == 0 {
            return;
        }
        if self.missing == Missing::Nearest {
            let donors = Donors::draw(matrix.view(), &self.categories, self.rows_filled, seed);
            self.preparation.take(Step::Borrow(donors), matrix);
        }
        // This also closes the gaps in a feature so rare that no donor has it.
        if matrix.iter().any(|value| value.is_nan()) {
            self.preparation
                .take(Step::medians(matrix, &self.categories), matrix);
        }
        self.filled = Some(matrix.clone());
    }

    fn list_points(&mut self) -> Result<()> {
        let all = 0..self.fates.len() as u32;
        self.rows = all
            .filter(|&row| self.fates[row as usize].is_none())
            .collect();
        if self.rows.len() >= self.fewest_rows {
            return Ok(());
        }
        let mut causes: String = self.losses.iter().map(|loss| format!("; {loss}")).collect();
        if self.fewest_rows == 1 {
            refuse!("no row can be placed{causes}");
        }
        if self.fates.contains(&Some(LeftOut::Missing)) {
            causes += match self.missing {
                Missing::Drop => "; try --missing nearest or --ignore",
                _ => "; try --ignore",
            };
        }
        refuse!(
            "clustering needs at least 2 rows, and {} can be used{causes}",
            self.rows.len()
        );
    }

    fn gather(&self) -> ArcArray2<f64> {
        let dims = self.columns.len();
        if (self.rows.len(), dims) == self.numbers.dim() {
            return self.numbers.clone();
        }
        let mut matrix = Array2::zeros((self.rows.len(), dims));
        let points = matrix
            .as_slice_mut()
            .unwrap_or_default()
            .par_chunks_mut(dims);
        points.enumerate().for_each(|(point, slots)| {
            for (slot, value) in slots.iter_mut().zip(self.as_read(point)) {
                *slot = value;
            }
        });
        matrix.into_shared()
    }

    /// Puts a place's latitude first, and refuses values that the metric cannot measure.
    pub fn admit(&mut self, table: &Table, matrix: &mut ArcArray2<f64>) -> Result<()> {
        if self.place.is_some_and(|place| !place.is_sorted()) {
            self.preparation.take(Step::Reverse, matrix);
        }
        check_domain(self.metric, matrix.view(), |point, at| {
            let column = self.place.map_or(self.columns[at], |place| place[at]);
            let name = quoted(&table.columns[column].name);
            format!("row {}, column {name}", self.rows[point] + 1)
        })
    }

    /// Takes the metric's own steps, and leaves out the rows that it cannot measure.
    pub fn suit(&mut self, metric: Metric, matrix: &mut ArcArray2<f64>) -> Result<()> {
        let zero = self.preparation.suit(metric, matrix);
        if zero.is_empty() {
            return Ok(());
        }
        let rows = zero.len();
        let (fate, loss) = match metric {
            Metric::Correlation => (LeftOut::Flat, Loss::Flat { rows }),
            Metric::Braycurtis => (LeftOut::Zero, Loss::Empty { rows }),
            _ => (LeftOut::Zero, Loss::Zero { rows }),
        };
        for &point in &zero {
            self.fates[self.rows[point] as usize] = Some(fate);
        }
        let kept: Vec<usize> = (0..matrix.nrows())
            .filter(|point| zero.binary_search(point).is_err())
            .collect();
        for matrix in self.filled.iter_mut().chain([matrix]) {
            *matrix = matrix
                .select(Axis(0), &kept)
                .as_standard_layout()
                .to_shared();
        }
        self.losses.push(loss);
        self.list_points()
    }

    pub fn point_of(&self, row: usize) -> std::result::Result<usize, LeftOut> {
        match self.fates[row] {
            Some(left_out) => Err(left_out),
            None => Ok(self.rows.partition_point(|&other| (other as usize) < row)),
        }
    }

    /// A point's features as the table has them.
    #[inline]
    fn as_read(&self, point: usize) -> impl Iterator<Item = f64> {
        let row = self.numbers.row(self.rows[point] as usize);
        let row = row.to_slice().unwrap_or_default();
        self.columns.iter().map(move |&column| row[column])
    }

    /// Each cluster's mean in the file's own units: NaN for a category, and empty under a given matrix.
    pub fn centers(&self, partition: &Partition) -> Vec<Vec<f64>> {
        if self.metric == Metric::Precomputed {
            return vec![Vec::new(); partition.k()];
        }
        let dims = self.columns.len();
        let mut means = match &self.filled {
            Some(filled) => partition.means(dims, |point| filled.row(point).into_iter().copied()),
            None => partition.means(dims, |point| self.as_read(point)),
        };
        for &feature in &self.categories {
            means.column_mut(feature).fill(f64::NAN);
        }
        means.rows().into_iter().map(|mean| mean.to_vec()).collect()
    }

    /// An id column whose values repeat, and how many points share an id with another.
    pub fn repeated_ids(&self, table: &Table) -> Option<(usize, usize)> {
        super::ids::repeated(table, &self.roles, &self.rows)
    }

    pub fn names<'a>(&self, table: &'a Table) -> impl Iterator<Item = &'a str> {
        self.columns
            .iter()
            .map(|&column| table.columns[column].name.as_str())
    }
}

fn exclusions(table: &Table, excluded: &[usize]) -> Result<Vec<Option<LeftOut>>> {
    let mut fates = vec![None; table.rows()];
    for &row in excluded {
        let Some(fate) = fates.get_mut(row) else {
            let rows = count(table.rows(), "row");
            refuse!(
                "--exclude: there is no row {}; the table has {rows}",
                row + 1
            );
        };
        *fate = Some(LeftOut::Excluded);
    }
    Ok(fates)
}

/// The text with most to say, or else an id.
fn caption_column(table: &Table, roles: &[Assignment]) -> Option<usize> {
    let with_role = |role| (0..roles.len()).filter(move |&column| roles[column].role == role);
    let length = |&column: &usize| {
        table.columns[column]
            .texts
            .as_ref()
            .map_or(0, |texts| texts.bytes())
    };
    let longest_text = with_role(Role::Text).rev().max_by_key(length);
    longest_text.or_else(|| with_role(Role::Id).find(|&column| !roles::counts_rows(table, column)))
}
