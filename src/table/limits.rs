//! How much input is accepted. Anything past a limit is refused before it can exhaust memory.

mod cgroup;

use std::path::Path;

use sysinfo::System;

use super::fault::{Fault, Result};
use crate::error::refuse;
use crate::words::count;

pub const MAX_COLUMNS: usize = 200_000;
pub const MAX_ROWS: usize = 100_000_000;
pub const MAX_CELL_BYTES: usize = 16 << 20;
const MAX_BYTES: usize = 4 << 30;
/// Real tables stay far below this; a file that inflates without end reaches about 1,000.
pub const MAX_INFLATION: usize = 200;
/// No limit applies below this many bytes, which saves small runs from asking about memory.
const SMALL: usize = 128 << 20;
/// A cell is held as read, as scaled, and twice in single precision, beside its share of the results.
const BYTES_PER_CELL: usize = 32;
/// In each clustering a row has its cluster, a(i), b(i) and neighbor.
const BYTES_PER_RESULT: usize = 28;
pub(super) const GIB: f64 = (1u64 << 30) as f64;

/// The machine's memory, or the share of it that this process may use.
fn memory() -> usize {
    let mut system = System::new();
    system.refresh_memory();
    let share = cgroup::memory_limit(Path::new("/")).unwrap_or(u64::MAX);
    let total = system.total_memory().min(share);
    usize::try_from(total)
        .ok()
        .filter(|&total| total > 0)
        .unwrap_or(usize::MAX)
}

pub fn check_bytes(bytes: usize) -> Result<()> {
    let most = if bytes > SMALL {
        MAX_BYTES.min(memory() / 4)
    } else {
        SMALL
    };
    if bytes > most {
        return Err(Fault::TooManyBytes { most });
    }
    Ok(())
}

pub fn check_inflation(packed: usize, inflated: usize) -> Result<()> {
    if inflated > SMALL && inflated / MAX_INFLATION > packed {
        return Err(Fault::InflatesTooFar);
    }
    check_bytes(inflated)
}

pub fn check_shape(rows: usize, columns: usize) -> Result<()> {
    if columns > MAX_COLUMNS {
        return Err(Fault::TooManyColumns(columns));
    }
    if rows > MAX_ROWS {
        return Err(Fault::TooManyRows(rows));
    }
    let needed = rows.saturating_mul(columns * BYTES_PER_CELL);
    if exceeds_memory(needed) {
        return Err(Fault::TooLittleMemory {
            rows,
            columns,
            needed,
        });
    }
    Ok(())
}

/// Whether the table fits in memory together with every row's scores in so many clusterings.
pub fn check_results(rows: usize, columns: usize, clusterings: usize) -> crate::error::Result<()> {
    let needed = rows.saturating_mul(columns * BYTES_PER_CELL + clusterings * BYTES_PER_RESULT);
    if exceeds_memory(needed) {
        refuse!(
            "{} of {} need about {:.1} GiB, over the limit of this machine's memory; ask for fewer with --k",
            count(clusterings, "clustering"),
            count(rows, "row"),
            needed as f64 / GIB
        );
    }
    Ok(())
}

fn exceeds_memory(bytes: usize) -> bool {
    bytes > SMALL && bytes > memory()
}

#[cfg(test)]
mod tests;
