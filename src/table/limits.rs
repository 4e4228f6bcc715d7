//! How much input is accepted. Anything past a limit is refused before it can exhaust memory.

use sysinfo::System;

use super::fault::{Fault, Result};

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

/// The machine's memory, or its container's share.
fn memory() -> usize {
    let mut system = System::new();
    system.refresh_memory();
    let total = system
        .cgroup_limits()
        .map_or(system.total_memory(), |limits| limits.total_memory);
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
    if needed > SMALL && needed > memory() {
        return Err(Fault::TooLittleMemory {
            rows,
            columns,
            needed,
        });
    }
    Ok(())
}
