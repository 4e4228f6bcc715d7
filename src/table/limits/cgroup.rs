//! The memory limit that Linux's control groups put on this process, as in a container, a Slurm job or a systemd unit.

use std::fs;
use std::path::Path;

/// The tightest limit of the process's own groups and their ancestors. `root` is that of the file system.
pub fn memory_limit(root: &Path) -> Option<u64> {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let mounts = root.join("sys/fs/cgroup");
    memberships
        .lines()
        .filter_map(|line| limit_of_membership(line, &mounts))
        .min()
}

/// A line is `number:controllers:group`, and under version 2 it names no controllers.
fn limit_of_membership(line: &str, mounts: &Path) -> Option<u64> {
    let (_, rest) = line.split_once(':')?;
    let (controllers, group) = rest.split_once(':')?;
    let file_name = if controllers.is_empty() {
        "memory.max"
    } else if controllers.split(',').any(|name| name == "memory") {
        "memory.limit_in_bytes"
    } else {
        return None;
    };
    let hierarchy = mounts.join(controllers);
    // A container may have its own group mounted as the top one, which the last ancestor then finds.
    Path::new(group.trim_start_matches('/'))
        .ancestors()
        .filter_map(|ancestor| read_limit(&hierarchy.join(ancestor).join(file_name)))
        .min()
}

/// `max`, for no limit, is no number.
fn read_limit(file: &Path) -> Option<u64> {
    fs::read_to_string(file).ok()?.trim().parse().ok()
}
