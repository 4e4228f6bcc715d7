//! The flags. Help, the man page and shell completions all come from here.

use std::os::unix::fs::FileTypeExt;
use std::path::PathBuf;

use clap::{Parser, ValueHint};
use clap_complete::Shell;

use crate::report::Format;
use crate::settings::{
    Decimal, Delimiter, Example, Input, MAX_K, Metric, Missing, Noise, ReadOptions, Scale,
    Settings, Source,
};

const EXAMPLES: &str = "\
Examples:
  silhouette                                  explore the built-in penguins
  silhouette customers.csv                    explore a table; ? shows the keys
  silhouette customers.csv --format text      print the verdict and exit
  silhouette customers.csv -k 4 -o rows.csv   save each row's cluster and scores
  silhouette cells.parquet --labels leiden    judge another tool's clustering
  silhouette vectors.npy --attach texts.csv --metric cosine -k 10,20,50,100";

/// How many clusters does this table have, and how well does each row sit in its cluster?
///
/// On a terminal this opens the explorer. Otherwise, or with --format or --output, it reports and exits.
#[derive(Parser, Debug)]
#[command(name = "silhouette", version, after_help = EXAMPLES, max_term_width = 110)]
pub struct Flags {
    /// Delimited text (gzipped too), Parquet, .npy or .xlsx; - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// A range (2..10), one value or a list (10,20,50) [default: 2..10, and on to 60 while the score rises]
    #[arg(short, long, value_parser = parse_ks, help_heading = "Clustering")]
    k: Option<Numbers>,
    /// Score the clusterings in these columns in place of k-means; with --k, beside it
    #[arg(long, value_name = "COL,...", help_heading = "Clustering")]
    labels: Vec<String>,
    /// What to do with rows labelled -1
    #[arg(long, value_enum, default_value_t, help_heading = "Clustering")]
    noise: Noise,
    /// How far apart two rows are
    #[arg(long, value_enum, default_value_t, help_heading = "Clustering")]
    metric: Metric,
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
    /// What to do about a missing value
    #[arg(long, value_enum, default_value_t, help_heading = "Features")]
    missing: Missing,
    /// Leave out these rows, counted from 1 (3,7-9); @FILE reads the list from a file
    #[arg(long, value_name = "ROW,...", value_parser = parse_rows, help_heading = "Features")]
    exclude: Vec<Numbers>,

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
    #[arg(long, value_parser = ["yes", "no"], help_heading = "Reading")]
    header: Option<String>,
    /// Lines above the table
    #[arg(long, value_name = "N", help_heading = "Reading")]
    skip: Option<usize>,
    /// The sheet of a workbook, by name or counted from 1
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
    pub fn input(&self) -> Input {
        let source = match (&self.file, self.example) {
            (Some(path), _) if path.as_os_str() == "-" => Source::Stdin,
            (Some(path), _) => Source::File(path.clone()),
            (None, Some(example)) => Source::Example(example),
            (None, None) if stdin_has_data() => Source::Stdin,
            (None, None) => Source::Example(Example::Penguins),
        };
        let header = self.header.as_ref().map(|answer| answer == "yes");
        let options = ReadOptions {
            delimiter: self.delimiter,
            decimal: self.decimal,
            header,
            skip: self.skip,
            sheet: self.sheet.clone(),
        };
        Input {
            source,
            attach: self.attach.clone(),
            options,
        }
    }

    pub fn settings(&self) -> Settings {
        let is_tutorial =
            self.example == Some(Example::FivePoints) && self.labels.is_empty() && self.k.is_none();
        Settings {
            ks: self.k.clone().map_or(Vec::new(), |ks| ks.0),
            labels: if is_tutorial {
                vec!["k2,k3,k4,k5".to_owned()]
            } else {
                self.labels.clone()
            },
            noise: self.noise,
            columns: self.columns.clone(),
            ignore: self.ignore.clone(),
            metric: self.metric,
            scale: self.scale,
            missing: self.missing,
            exclude: self
                .exclude
                .iter()
                .flat_map(|rows| &rows.0)
                .map(|row| row - 1)
                .collect(),
            seed: self.seed,
        }
    }

    /// Asked for, or implied by a locale that is set and is not UTF-8.
    pub fn ascii(&self) -> bool {
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
            .iter()
            .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
        let is_narrow = |locale: String| {
            ["C", "POSIX"].contains(&&*locale)
                || (locale.contains('.')
                    && !locale.to_lowercase().replace('-', "").contains("utf8"))
        };
        self.ascii || locale.is_some_and(is_narrow)
    }
}

/// A pipe or a file, as against a terminal or `/dev/null`.
fn stdin_has_data() -> bool {
    crate::table::stdin_metadata().is_some_and(|stdin| !stdin.file_type().is_char_device())
}

/// Ascending and without repeats.
#[derive(Clone, Debug, PartialEq)]
struct Numbers(Vec<usize>);

/// Values and inclusive ranges. Those past `cap` become `cap`, so that a huge range costs nothing.
fn parse_numbers(text: &str, cap: usize) -> Result<Vec<usize>, String> {
    let mut numbers = Vec::new();
    for part in text
        .split([',', '\n'])
        .map(str::trim)
        .filter(|part| !part.is_empty())
    {
        let (first, last) = ["..=", "..", "-"]
            .iter()
            .find_map(|joint| part.split_once(joint))
            .unwrap_or((part, part));
        let (Ok(first), Ok(last)) = (first.trim().parse::<usize>(), last.trim().parse::<usize>())
        else {
            return Err(format!(
                "{} is not a whole number or a range such as 2..10",
                crate::words::quoted(part)
            ));
        };
        if first > last {
            return Err(format!("the range {part} runs backwards"));
        }
        numbers.extend(first.min(cap)..=last.min(cap));
    }
    numbers.sort_unstable();
    numbers.dedup();
    Ok(numbers)
}

fn parse_ks(text: &str) -> Result<Numbers, String> {
    let ks = parse_numbers(text, MAX_K + 1)?;
    if ks.first().is_none_or(|&k| k < 2) {
        Err("k must be at least 2, since one cluster has no silhouette".to_owned())
    } else {
        Ok(Numbers(ks))
    }
}

fn parse_rows(text: &str) -> Result<Numbers, String> {
    let listed = text
        .strip_prefix('@')
        .map(std::fs::read_to_string)
        .transpose()
        .map_err(|error| error.to_string())?;
    let rows = parse_numbers(
        listed.as_deref().unwrap_or(text),
        crate::table::MAX_ROWS + 1,
    )?;
    if rows.first() == Some(&0) {
        Err("rows are counted from 1".to_owned())
    } else {
        Ok(Numbers(rows))
    }
}

fn parse_delimiter(text: &str) -> Result<Delimiter, String> {
    match (
        Delimiter::NAMED.iter().find(|named| named.0 == text),
        text.as_bytes(),
    ) {
        (Some(named), _) => Ok(named.1),
        (_, b" " | b"spaces" | b"whitespace") => Ok(Delimiter::Spaces),
        (_, br"\t") => Ok(Delimiter::Byte(b'\t')),
        (_, &[byte]) if !b"\"\r\n".contains(&byte) => Ok(Delimiter::Byte(byte)),
        _ => Err(
            "give one ASCII character, or comma, semicolon, tab, pipe, space, tabs, gaps or none"
                .to_owned(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn k_takes_ranges_values_and_lists() {
        for text in ["2..4", "2-4", "2..=4", "4, 2,3,3"] {
            assert_eq!(parse_ks(text), Ok(Numbers(vec![2, 3, 4])), "{text}");
        }
        assert_eq!(
            parse_ks("999..99999999999"),
            Ok(Numbers(vec![999, 1000, 1001]))
        );
        for text in ["1", "", "5..2", "two", "2..", "-3"] {
            assert!(parse_ks(text).is_err(), "{text}");
        }
    }
}
