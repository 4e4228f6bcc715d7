//! What pandas notes about its columns: indexes, categoricals and periods.

use std::collections::HashMap;

use parquet::file::metadata::FileMetaData;
use serde_json::Value;

use super::annotation;
use super::schema::{Kind, Period, Unit};
use crate::table::column::{Column, Declared};

fn notes(about: &FileMetaData) -> Value {
    annotation(about, "pandas")
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or_default()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn declare(about: &FileMetaData, columns: &mut [Column]) {
    let notes = notes(about);
    let mut declared = HashMap::new();
    for column in items(&notes["columns"]) {
        if column["pandas_type"] == "categorical" {
            declared.insert(column["field_name"].as_str(), Declared::Category);
        }
    }
    for name in items(&notes["index_columns"]) {
        declared.insert(name.as_str(), Declared::Index);
    }
    for column in columns {
        if let Some(&role) = declared.get(&column.heading.as_deref()) {
            column.declared = Some(role);
        }
    }
}

/// The columns, by name, whose plain integers stand for periods or durations.
pub fn times(about: &FileMetaData) -> HashMap<String, Kind> {
    let notes = notes(about);
    items(&notes["columns"]).filter_map(time_column).collect()
}

fn time_column(column: &Value) -> Option<(String, Kind)> {
    let kind = match column["numpy_type"].as_str()? {
        "period[D]" => Kind::Date,
        "period[M]" => Kind::Period(Period::Month),
        "period[Q-DEC]" => Kind::Period(Period::Quarter),
        "period[Y-DEC]" | "period[A-DEC]" => Kind::Period(Period::Year),
        other if other.starts_with("period[") => Kind::Period(Period::Other),
        "timedelta64[s]" => Kind::Duration(Unit::Seconds),
        "timedelta64[ms]" => Kind::Duration(Unit::Millis),
        "timedelta64[us]" => Kind::Duration(Unit::Micros),
        "timedelta64[ns]" => Kind::Duration(Unit::Nanos),
        _ => return None,
    };
    Some((column["field_name"].as_str()?.to_owned(), kind))
}
