//! The flags. Help, the man page and shell completions all come from here.

use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueHint};
use clap_complete::Shell;

use super::values::{Ks, auto_or, parse_delimiter, parse_ks, parse_rows, yes_or_no};
use crate::analysis::model::Model;
use crate::error::{Error, Result};
use crate::report::Format;
use crate::settings::{
    Decimal, Delimiter, Example, Input, Method, Metric, Missing, ModelFile, Noise, ReadOptions,
    RowList, Scale, Settings, Source,
};

const EXAMPLES: &str = "\
Examples:
  silhouette                                  explore the built-in penguins
  silhouette customers.csv                    explore a table; ? shows the keys
  silhouette customers.csv --format text      print the verdict and exit
  silhouette customers.csv -k 4 -o rows.csv   save each row's cluster and scores
  silhouette cells.parquet --labels leiden    judge another tool's clustering
  silhouette vectors.npy --attach texts.csv --metric cosine -k 10,20,50,100";

/// The columns of the five-point example that hold its clusterings.
const FIVE_POINTS_LABELS: &str = "k2,k3,k4,k5";

/// How many clusters does this table have, and how well does each row sit in its cluster?
///
/// On a terminal this opens the explorer. Otherwise, or with --format, --output or --save-model, it reports and exits.
#[derive(Parser, Debug)]
#[command(name = "silhouette", version, after_help = EXAMPLES, max_term_width = 110)]
pub struct Flags {
    /// Delimited text, JSON, ARFF, Parquet (or a folder of it), .npy, .npz or a workbook; - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// A range (2..10), one value or a list (10,20,50) [default: 2..10, and on to 60 while that promises more]
    #[arg(short, long, value_parser = parse_ks, help_heading = "Clustering")]
    k: Option<Ks>,
    /// auto, kmeans, medoids, ward, average, mixture or groups; a list compares them [default: auto, which sweeps k-means, or medoids where rows have no mean, and looks for groups]
    #[arg(long, value_name = "METHOD,...", value_delimiter = ',', value_parser = auto_or::<Method>(), hide_possible_values = true, help_heading = "Clustering")]
    method: Vec<Option<Method>>,
    /// Whether to work out the baseline and each cluster's stability [default: yes, unless --k or --labels is given]
    #[arg(long, value_parser = yes_or_no(), help_heading = "Clustering")]
    evidence: Option<bool>,
    /// Score the clusterings in these columns in place of k-means; with --k, beside it
    #[arg(long, value_name = "COL,...", help_heading = "Clustering")]
    labels: Vec<String>,
    /// What to do with rows labelled as noise
    #[arg(long, value_enum, default_value_t, help_heading = "Clustering")]
    noise: Noise,
    /// The label that means noise, in place of -1
    #[arg(
        long,
        value_name = "LABEL",
        allow_negative_numbers = true,
        help_heading = "Clustering"
    )]
    noise_label: Option<String>,
    /// Names for the answer's clusters, in the order of their numbers; if a name has a comma, give the option once for each
    #[arg(long, value_name = "NAME,...", help_heading = "Clustering")]
    names: Vec<String>,
    /// Put the rows into the clusters of a saved model
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Clustering")]
    model: Option<PathBuf>,
    /// How far apart two rows are; auto sees a matrix of distances, places, and tables of categories
    #[arg(long, value_parser = auto_or::<Metric>(), default_value = "auto", help_heading = "Clustering")]
    // The full path keeps clap from reading `None` as a flag that was left out.
    metric: std::option::Option<Metric>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t, help_heading = "Clustering")]
    seed: u64,
    /// Never stop at an estimate, however many rows there are
    #[arg(long, help_heading = "Clustering")]
    pub exact: bool,
    /// Threads to compute on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Clustering")]
    pub threads: Option<u16>,

    /// Use just these columns as features
    #[arg(long, value_name = "COL,...", help_heading = "Features")]
    columns: Vec<String>,
    /// Keep these columns out of the features
    #[arg(long, value_name = "COL,...", help_heading = "Features")]
    ignore: Vec<String>,
    /// How features are scaled
    #[arg(long, value_enum, default_value_t, help_heading = "Features")]
    scale: Scale,
    /// Put these columns on a log scale before scaling, or none [default: long-tailed ones, where z-scoring is chosen]
    #[arg(long, value_name = "COL,...", help_heading = "Features")]
    log: Vec<String>,
    /// Use the first N principal components of the scaled features
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..), help_heading = "Features")]
    pca: Option<u16>,
    /// What to do about a missing value
    #[arg(long, value_enum, default_value_t, help_heading = "Features")]
    missing: Missing,
    /// Leave out these rows, counted from 1 (3,7-9); @FILE reads the list from a file
    #[arg(long, value_name = "ROW,...", value_parser = parse_rows, help_heading = "Features")]
    exclude: Vec<RowList>,

    /// More columns for the same rows, such as texts or labels beside a matrix; never features
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Reading")]
    attach: Option<PathBuf>,
    /// comma, semicolon, tab, pipe, space, tabs (runs of them), gaps (two or more spaces), none, or one character
    #[arg(long, value_parser = parse_delimiter, help_heading = "Reading")]
    delimiter: Option<Delimiter>,
    /// The decimal mark
    #[arg(long, value_enum, help_heading = "Reading")]
    decimal: Option<Decimal>,
    /// Whether the first row names the columns
    #[arg(long, value_parser = yes_or_no(), help_heading = "Reading")]
    header: Option<bool>,
    /// More spellings of missing; none keeps codes such as -999 as numbers, and NA as a label
    #[arg(
        long,
        value_name = "VALUE,...",
        value_delimiter = ',',
        allow_hyphen_values = true,
        help_heading = "Reading"
    )]
    na: Vec<String>,
    /// Cluster the columns, as with the samples of a gene table
    #[arg(long, help_heading = "Reading")]
    transpose: bool,
    /// Lines above the table
    #[arg(long, value_name = "N", help_heading = "Reading")]
    skip: Option<usize>,
    /// The sheet of a workbook, by name or counted from 1; or a member of a zip or .npz, by name
    #[arg(long, help_heading = "Reading")]
    sheet: Option<String>,
    /// Open built-in data
    #[arg(long, value_enum, conflicts_with = "file", help_heading = "Reading")]
    example: Option<Example>,

    /// Report in this format and exit
    #[arg(long, value_enum, help_heading = "Output")]
    pub format: Option<Format>,
    /// Write the report to this file, whose extension implies the format
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Keep the answer as a model, for --model to use on other rows
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    pub save_model: Option<PathBuf>,
    /// Draw with ASCII alone
    #[arg(long, help_heading = "Output")]
    ascii: bool,
    /// Print a completion script and exit
    #[arg(long, value_name = "SHELL", exclusive = true, help_heading = "Output")]
    pub completions: Option<Shell>,
    /// Print the man page and exit
    #[arg(long, exclusive = true, help_heading = "Output")]
    pub man: bool,
}

impl Flags {
    /// What to read and what to do with it. A model is checked here, so that a long read does not end in a typo.
    pub fn request(&self) -> Result<(Input, Settings)> {
        let mut input = self.input();
        let mut settings = self.settings();
        if let Some(path) = &self.model {
            let unreadable =
                |error| Error::Data(format!("cannot read {}: {error}", path.display()));
            let file = ModelFile {
                path: path.clone(),
                bytes: std::fs::read(path).map_err(unreadable)?.into(),
            };
            let model = Model::read(&file)?;
            model.check_settings(&settings)?;
            let na = &mut input.options.na;
            na.extend(model.na.into_iter().filter(|word| !self.na.contains(word)));
            settings.model = Some(file);
        }
        Ok((input, settings))
    }

    fn input(&self) -> Input {
        let source = match (&self.file, self.example) {
            (Some(path), _) if path.as_os_str() == "-" => Source::Stdin,
            (Some(path), _) => Source::File(path.clone()),
            (None, Some(example)) => Source::Example(example),
            (None, None) if stdin_has_data() => Source::Stdin,
            (None, None) => Source::Example(Example::Penguins),
        };
        let options = ReadOptions {
            delimiter: self.delimiter,
            decimal: self.decimal,
            header: self.header,
            skip: self.skip,
            sheet: self.sheet.clone(),
            na: self.na.clone(),
            transpose: self.transpose,
        };
        let mut exclude = RowList::default();
        for list in &self.exclude {
            exclude.ranges.extend_from_slice(&list.ranges);
            exclude.files.extend_from_slice(&list.files);
        }
        Input {
            source,
            attach: self.attach.clone(),
            model: self.model.clone(),
            options,
            exclude,
        }
    }

    fn settings(&self) -> Settings {
        let is_tutorial = self.example == Some(Example::FivePoints)
            && self.labels.is_empty()
            && self.model.is_none()
            && self.k.is_none()
            && self.method.is_empty();
        Settings {
            ks: self.k.clone().map_or(Vec::new(), |ks| ks.0),
            labels: if is_tutorial {
                vec![FIVE_POINTS_LABELS.to_owned()]
            } else {
                self.labels.clone()
            },
            methods: self.methods(),
            kmeans_is_auto: self.method.contains(&None)
                && !self.method.contains(&Some(Method::KMeans)),
            evidence: self.evidence,
            log: self.log.clone(),
            noise: self.noise,
            noise_label: self.noise_label.clone(),
            pca: self.pca.map(usize::from),
            columns: self.columns.clone(),
            ignore: self.ignore.clone(),
            metric: self.metric,
            scale: self.scale,
            missing: self.missing,
            // The input has them until the table is read.
            exclude: Vec::new(),
            seed: self.seed,
            names: self.names(),
            model: None,
        }
    }

    /// There are always two clusters or more, so one value is a list, and each of several is a name.
    fn names(&self) -> Vec<String> {
        let names: Vec<&str> = match &self.names[..] {
            [list] => list.split(',').collect(),
            names => names.iter().map(String::as_str).collect(),
        };
        names.iter().map(|name| name.trim().to_owned()).collect()
    }

    /// In a list, `auto` stands for what it would run.
    fn methods(&self) -> Vec<Method> {
        if self.method.iter().all(Option::is_none) {
            return Vec::new();
        }
        let mut methods = Vec::new();
        for &asked in &self.method {
            for method in asked.map_or(vec![Method::KMeans, Method::Groups], |method| vec![method])
            {
                if !methods.contains(&method) {
                    methods.push(method);
                }
            }
        }
        methods
    }

    /// The file that the report goes to, if not to standard output.
    pub fn output_file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|path| path.as_os_str() != "-")
    }

    /// Asked for, or implied by a locale that is set and is not UTF-8.
    pub fn ascii(&self) -> bool {
        self.ascii || locale().is_some_and(|locale| rules_out_utf8(&locale))
    }
}

/// The first variable that is set decides, as in POSIX.
fn locale() -> Option<String> {
    ["LC_ALL", "LC_CTYPE", "LANG"]
        .iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|value| !value.is_empty())
}

/// A locale that names no encoding, such as `en_US`, does not.
fn rules_out_utf8(locale: &str) -> bool {
    let names_encoding = locale.contains('.');
    let names_utf8 = locale.to_lowercase().replace('-', "").contains("utf8");
    matches!(locale, "C" | "POSIX") || (names_encoding && !names_utf8)
}

/// A pipe or a file, as against a terminal or `/dev/null`.
fn stdin_has_data() -> bool {
    crate::table::stdin_metadata().is_some_and(|stdin| !stdin.file_type().is_char_device())
}
