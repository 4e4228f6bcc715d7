//! Which columns are latitude and longitude.

use crate::error::{Error, Result};
use crate::prepare::codes;
use crate::prepare::domain::DEGREES;
use crate::prepare::names::Words;
use crate::table::Table;
use crate::words::count;

/// Latitude, then longitude: the features that are named so, or else the only two.
pub fn find(table: &Table, features: &[usize]) -> Result<[usize; 2]> {
    let name = |at: usize| Words::of(&table.columns[at].name);
    match (named(table, features), features) {
        (Some(place), _) => Ok(place),
        (None, &[one, other])
            if name(one).names_a_longitude() || name(other).names_a_latitude() =>
        {
            Ok([other, one])
        }
        (None, &[one, other]) => Ok([one, other]),
        (None, _) => Err(Error::Usage(format!(
            "--metric haversine needs a latitude and a longitude, and the table has {}; name the two with --columns",
            count(features.len(), "feature")
        ))),
    }
}

/// Whether the features are just a latitude and a longitude, by name and by range.
pub fn are_all(table: &Table, features: &[usize]) -> bool {
    let (Some(place), 2) = (named(table, features), features.len()) else {
        return false;
    };
    place.into_iter().zip(DEGREES).all(|(at, (_, range))| {
        let codes = codes::find(table, at);
        let is_missing = |value: f64| value.is_nan() || codes.iter().any(|it| it.value == value);
        let values = table.numbers.column(at);
        values
            .iter()
            .all(|&value| range.contains(&value) || is_missing(value))
    })
}

fn named(table: &Table, features: &[usize]) -> Option<[usize; 2]> {
    let only = |is_wanted: fn(&Words) -> bool| {
        let mut found = features.to_vec();
        found.retain(|&at| is_wanted(&Words::of(&table.columns[at].name)));
        (found.len() == 1).then(|| found[0])
    };
    let latitude = only(Words::names_a_latitude)?;
    let longitude = only(Words::names_a_longitude)?;
    (latitude != longitude).then_some([latitude, longitude])
}
