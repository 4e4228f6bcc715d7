//! What the user must know of a result, and its file has no place to say.

use std::path::Path;

use crate::analysis::Outcome;
use crate::analysis::model::Model;
use crate::report::{Format, csv_omissions, estimates_notice, facts};
use crate::words::count;

pub fn of_report(outcome: &Outcome, format: Format, has_estimated_rows: bool) -> Vec<String> {
    if matches!(format, Format::Text | Format::Json | Format::Html) {
        return Vec::new();
    }
    let study = &outcome.study;
    let mut notices: Vec<String> = facts::doubts(study).collect();
    if format == Format::Csv {
        notices.extend(csv_omissions(study, outcome.answer()));
    }
    if has_estimated_rows {
        notices.push(format!("{}; --exact gives exact ones", estimates_notice()));
    }
    if study.placement.is_some() {
        for finding in &outcome.verdict.findings {
            notices.push(facts::finding(outcome, finding));
        }
    }
    notices
}

pub fn of_model(model: &Model, path: &Path) -> Vec<String> {
    let mut notices = Vec::new();
    if model.misplaced_rows() > 0 {
        let rows = count(model.misplaced_rows(), "row");
        notices.push(format!(
            "the model puts {rows} of those it was made from in another cluster"
        ));
    }
    if model.holds_rows() {
        notices.push(format!(
            "{} holds the feature values of some rows, which it needs to place new ones; share it as you would the data",
            path.display()
        ));
    }
    notices
}
