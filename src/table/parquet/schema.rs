//! What each field of a file is, going by its logical type.

use std::collections::HashMap;

use parquet::basic::{ConvertedType, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::file::metadata::FileMetaData;
use parquet::schema::types::Type;

use super::{arrow, pandas};

const SPARK_VECTOR: [&str; 4] = ["type", "size", "indices", "values"];
/// The first fields of a Spark matrix, whose values mean nothing by position.
const SPARK_MATRIX: [&str; 4] = ["type", "numRows", "numCols", "colPtrs"];

#[derive(PartialEq)]
pub enum Field {
    Plain(Leaf),
    /// A piece of something that cannot be a feature.
    Opaque(Leaf),
    /// Its keys and its values.
    Map(String, [Leaf; 2]),
    /// Its leaves are those of `SPARK_VECTOR`.
    SparkVector(String, [Leaf; 4]),
}

impl Field {
    pub fn name(&self) -> &str {
        match self {
            Self::Plain(leaf) | Self::Opaque(leaf) => &leaf.name,
            Self::Map(name, _) | Self::SparkVector(name, _) => name,
        }
    }
}

/// One stored column.
#[derive(Clone, PartialEq)]
pub struct Leaf {
    pub at: usize,
    pub name: String,
    pub physical: Physical,
    pub kind: Kind,
    /// For each list around it, outermost first, the depth from which that list has an item.
    pub lists: Vec<i16>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Float {
        is_single: bool,
    },
    Signed,
    Unsigned,
    Decimal {
        precision: i32,
        scale: i32,
    },
    Boolean,
    Text,
    /// Bytes with no stated meaning, which is how some writers store text.
    Bytes,
    Uuid,
    Date,
    TimeOfDay(Unit),
    Timestamp {
        unit: Unit,
        is_utc: bool,
    },
    Duration(Unit),
    Interval,
    Period(Period),
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Seconds,
    Millis,
    Micros,
    Nanos,
}

/// What pandas counts from 1970.
#[derive(Clone, Copy, PartialEq)]
pub enum Period {
    Month,
    Quarter,
    Year,
    Other,
}

pub fn fields(about: &FileMetaData) -> Vec<Field> {
    let mut walk = Walk {
        durations: arrow::durations(about).unwrap_or_default(),
        times: pandas::times(about),
        leaves: 0,
    };
    let mut fields = Vec::new();
    for node in about.schema().get_fields() {
        fields.extend(walk.visit(node, node.name(), Nesting::default()));
    }
    fields
}

#[derive(Clone, Default)]
struct Nesting {
    depth: i16,
    lists: Vec<i16>,
    /// How many of the next levels are the wrapping of a list or a map, whose names say nothing.
    wrappers: usize,
}

struct Walk {
    durations: Vec<Option<Unit>>,
    times: HashMap<String, Kind>,
    leaves: usize,
}

impl Walk {
    fn visit(&mut self, node: &Type, name: &str, mut nesting: Nesting) -> Vec<Field> {
        let info = node.get_basic_info();
        if info.repetition() != Repetition::REQUIRED {
            nesting.depth += 1;
        }
        if info.repetition() == Repetition::REPEATED {
            nesting.lists.push(nesting.depth);
        }
        if node.is_primitive() {
            return vec![Field::Plain(self.leaf(node, name, nesting.lists))];
        }
        if is_map(node) || info.converted_type() == ConvertedType::LIST {
            nesting.wrappers = 2;
        }
        let is_wrapping = nesting.wrappers > 0 && node.get_fields().len() == 1;
        nesting.wrappers = if is_wrapping { nesting.wrappers - 1 } else { 0 };
        let mut inner = Vec::new();
        for child in node.get_fields() {
            let child_name = if is_wrapping {
                name.to_owned()
            } else {
                format!("{name}.{}", child.name())
            };
            inner.extend(self.visit(child, &child_name, nesting.clone()));
        }
        join(node, name, inner)
    }

    fn leaf(&mut self, node: &Type, name: &str, lists: Vec<i16>) -> Leaf {
        let at = self.leaves;
        self.leaves += 1;
        let mut kind = kind_of(node);
        if kind == Kind::Signed {
            let duration = self.durations.get(at).copied().flatten();
            let time = self.times.get(name).copied();
            kind = duration.map(Kind::Duration).or(time).unwrap_or(kind);
        }
        Leaf {
            at,
            name: name.to_owned(),
            physical: node.get_physical_type(),
            kind,
            lists,
        }
    }
}

fn is_map(group: &Type) -> bool {
    group.get_basic_info().converted_type() == ConvertedType::MAP
}

/// The fields of a group, of which some kinds have a meaning only together.
fn join(group: &Type, name: &str, inner: Vec<Field>) -> Vec<Field> {
    let info = group.get_basic_info();
    let names: Vec<&str> = group.get_fields().iter().map(|node| node.name()).collect();
    let is_positional = !is_map(group)
        && info.converted_type() != ConvertedType::MAP_KEY_VALUE
        && matches!(info.logical_type_ref(), None | Some(LogicalType::List))
        && names != SPARK_VECTOR
        && !names.starts_with(&SPARK_MATRIX);
    if is_positional {
        return inner;
    }
    let mut leaves = Vec::new();
    for field in inner {
        match field {
            Field::Plain(leaf) | Field::Opaque(leaf) => leaves.push(leaf),
            Field::Map(_, pair) => leaves.extend(pair),
            Field::SparkVector(_, four) => leaves.extend(four),
        }
    }
    let lists: Vec<usize> = leaves.iter().map(|leaf| leaf.lists.len()).collect();
    if is_map(group)
        && lists == [1, 1]
        && let Ok(pair) = leaves.clone().try_into()
    {
        return vec![Field::Map(name.to_owned(), pair)];
    }
    if names == SPARK_VECTOR
        && lists == [0, 0, 1, 1]
        && let Ok(four) = leaves.clone().try_into()
    {
        return vec![Field::SparkVector(name.to_owned(), four)];
    }
    leaves.into_iter().map(Field::Opaque).collect()
}

fn kind_of(node: &Type) -> Kind {
    let unit = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => Unit::Millis,
        TimeUnit::MICROS => Unit::Micros,
        TimeUnit::NANOS => Unit::Nanos,
    };
    let info = node.get_basic_info();
    match info.logical_type_ref() {
        Some(LogicalType::Time(time)) => Kind::TimeOfDay(unit(&time.unit)),
        Some(LogicalType::Timestamp(time)) => Kind::Timestamp {
            unit: unit(&time.unit),
            is_utc: time.is_adjusted_to_u_t_c,
        },
        Some(LogicalType::Uuid) => Kind::Uuid,
        Some(LogicalType::Float16) => Kind::Float { is_single: true },
        Some(_) if info.converted_type() == ConvertedType::NONE => Kind::Other,
        _ => older_kind_of(node),
    }
}

/// By the older name for its type, which the library fills in for each logical type that has one.
fn older_kind_of(node: &Type) -> Kind {
    use ConvertedType::*;
    let in_utc = |unit| Kind::Timestamp { unit, is_utc: true };
    match node.get_basic_info().converted_type() {
        UTF8 | ENUM => Kind::Text,
        INT_8 | INT_16 | INT_32 | INT_64 => Kind::Signed,
        UINT_8 | UINT_16 | UINT_32 | UINT_64 => Kind::Unsigned,
        DECIMAL => Kind::Decimal {
            precision: node.get_precision(),
            scale: node.get_scale(),
        },
        DATE => Kind::Date,
        TIME_MILLIS => Kind::TimeOfDay(Unit::Millis),
        TIME_MICROS => Kind::TimeOfDay(Unit::Micros),
        TIMESTAMP_MILLIS => in_utc(Unit::Millis),
        TIMESTAMP_MICROS => in_utc(Unit::Micros),
        INTERVAL => Kind::Interval,
        NONE => match node.get_physical_type() {
            Physical::BOOLEAN => Kind::Boolean,
            Physical::INT32 | Physical::INT64 => Kind::Signed,
            Physical::INT96 => Kind::Timestamp {
                unit: Unit::Nanos,
                is_utc: false,
            },
            Physical::FLOAT => Kind::Float { is_single: true },
            Physical::DOUBLE => Kind::Float { is_single: false },
            Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY => Kind::Bytes,
        },
        _ => Kind::Other,
    }
}
