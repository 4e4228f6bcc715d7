//! Every column against every cluster, as CSV.

use std::io::{self, Write};

use ::csv::Writer;

use super::csv::write_text;
use crate::analysis::profile::{ProfileLine, ProfileTable};
use crate::analysis::{Clustering, Study};

const HEADINGS: [&str; 7] = [
    "cluster", "column", "level", "value", "overall", "sds", "feature",
];

/// Cluster by cluster, each from what it has most of to what it has least of, so that its markers lead.
pub fn write(study: &Study, clustering: &Clustering, out: &mut dyn Write) -> io::Result<()> {
    let table = ProfileTable::new(study, clustering.partition());
    let mut out = Writer::from_writer(out);
    out.write_record(HEADINGS)?;
    for (cluster, name) in clustering.cluster_names.iter().enumerate() {
        let mut lines: Vec<&ProfileLine> = table.lines.iter().collect();
        lines.sort_by(|a, b| b.sds[cluster].total_cmp(&a.sds[cluster]));
        for line in lines {
            write_text(&mut out, name)?;
            write_text(&mut out, &study.table.columns[line.column].name)?;
            write_text(&mut out, line.level.as_deref().unwrap_or_default())?;
            write_figures(&mut out, line, cluster)?;
        }
    }
    out.flush()
}

/// Ends the row. A cluster that has only gaps gets empty cells.
fn write_figures(
    out: &mut Writer<impl Write>,
    line: &ProfileLine,
    cluster: usize,
) -> ::csv::Result<()> {
    let mut digits = zmij::Buffer::new();
    let value = line.values[cluster];
    let has_value = !value.is_nan();
    out.write_field(if has_value { digits.format(value) } else { "" })?;
    out.write_field(digits.format(line.overall))?;
    out.write_field(if has_value {
        digits.format(line.sds[cluster])
    } else {
        ""
    })?;
    out.write_record([if line.is_feature { "true" } else { "false" }])
}
